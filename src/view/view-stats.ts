/** What each stage of a view's last cull did. Times are in milliseconds. */
export interface ViewStats {
  /** Boxes of nodes, pages and chunks that were tested against the frustum. */
  boxesTested: number;
  /** Chunks whose content was looked at. */
  chunksEntered: number;
  /** Chunks that were drawn as their proxies. */
  proxiesUsed: number;
  visibleCount: number;
  visibilityMs: number;
  /** Visible nodes for which a level was chosen. */
  lodCount: number;
  lodMs: number;
  /** In the colour passes. */
  drawCount: number;
  instanceCount: number;
  queueMs: number;
  lightCount: number;
  lightMs: number;
  shadowPassCount: number;
  /** Over all shadow passes. */
  shadowDrawCount: number;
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
