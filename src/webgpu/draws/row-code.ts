import { LazyCode } from '../device/lazy-code.ts';

/** All that row-chunk.ts reaches is fetched when a page first draws a node with rows. */
export const rowCode = /* @__PURE__ */ new LazyCode(
  'instance sets and data layers',
  () => import('../bulk/row-chunk.ts'),
);
