/** What each stage of a view's last cull did. Times are in milliseconds. */
export interface ViewStats {
  /** Boxes of nodes, pages and chunks that were tested against the frustum. */
  boxesTested: number;
  /** Chunks whose content was looked at. */
  chunksEntered: number;
  /** Chunks that were drawn as their proxies. */
  proxiesUsed: number;
  /** Mesh nodes in the visibility list. */
  visibleCount: number;
  /** For making that list. */
  visibilityMs: number;
  /** Visible nodes for which a level was chosen. */
  lodCount: number;
  /** For choosing levels. */
  lodMs: number;
  /** In the colour passes. */
  drawCount: number;
  /** Summed over those draws. */
  instanceCount: number;
  /** For building the render queue. */
  queueMs: number;
  /** Lights in the light list. This and the rest are 0 until a renderer or `getVisibleLights` first asks. */
  lightCount: number;
  /** For making that list. */
  lightMs: number;
  /** The passes of the lights that cast shadows. */
  shadowPassCount: number;
  /** Over all shadow passes. */
  shadowDrawCount: number;
  /** For building the shadow passes. */
  shadowMs: number;
}

export const emptyViewStats = (): ViewStats => ({
  boxesTested: 0,
  chunksEntered: 0,
  proxiesUsed: 0,
  visibleCount: 0,
  visibilityMs: 0,
  lodCount: 0,
  lodMs: 0,
  drawCount: 0,
  instanceCount: 0,
  queueMs: 0,
  lightCount: 0,
  lightMs: 0,
  shadowPassCount: 0,
  shadowDrawCount: 0,
  shadowMs: 0,
});
