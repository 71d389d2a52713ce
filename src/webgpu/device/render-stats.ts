/** What the last frame did. The object is reused. */
export interface RenderStats {
  /** Draw calls of the colour passes. */
  drawCount: number;
  /** Summed over the draws: a node with two primitives counts twice. */
  instanceCount: number;
  /** Of those draws, counted for each instance. */
  triangleCount: number;
  /** Nodes in the frustum that were left out because others hide them. */
  occludedCount: number;
  /** A cascade, a spot's map and each face of a point count as one. Those that were up to date are not counted. */
  shadowMapsDrawn: number;
  /** Reflection probes that captured the scene. */
  probesCaptured: number;
  /** Nodes whose matrix or colour was sent to the GPU. */
  instancesUploaded: number;
  /** All that was sent: instances, the view's list and camera, and resources on their first use. */
  bytesUploaded: number;
  /** Images still being decoded. Their materials were drawn without them, so draw again. */
  texturesPending: number;
  /** Pipelines still being compiled. Their draws were left out, or drawn with less detail, so draw again. */
  pipelinesPending: number;
  /** The buffers and textures that the renderer holds now. It falls as soon as one is freed. */
  gpuBytes: number;
}

/** What each frame starts from. */
export const FRAME_COUNTS = {
  drawCount: 0,
  instanceCount: 0,
  triangleCount: 0,
  occludedCount: 0,
  shadowMapsDrawn: 0,
  probesCaptured: 0,
  instancesUploaded: 0,
  bytesUploaded: 0,
};

export const emptyStats = (): RenderStats => ({
  ...FRAME_COUNTS,
  texturesPending: 0,
  pipelinesPending: 0,
  gpuBytes: 0,
});
