import { cullerOf, type View } from '../view/view.ts';

/** The visibility list, and the level of detail that was chosen for each of its nodes. */
export interface LodLevels {
  /** The visibility list. */
  nodes: Int32Array;
  /** 0 is the full mesh. −1 is the root of a chunk that is drawn as its proxy. */
  levels: Int8Array;
}

/** Culls first, if anything has changed. */
export function getLevels(view: View): LodLevels {
  const culler = cullerOf(view);
  culler.refresh();
  const { handles, meshRenderers } = culler.workshop.graph;
  const nodes = view.visibleNodes();
  const keys = culler.color.list.keys.array;
  const levels = new Int8Array(nodes.length);
  if (culler.stats.lodCount + culler.stats.proxiesUsed === 0) return { nodes, levels };
  for (let i = 0; i < nodes.length; i++) {
    const own = meshRenderers.drawableAt(handles.rowOfLive(nodes[i]));
    const drawn = keys[i] >> 1;
    if (own?.id === drawn) continue;
    levels[i] = -1;
    for (let level = 0; own && level < own.levels.length; level++) {
      if (own.levels[level].id === drawn) levels[i] = level + 1;
    }
  }
  return { nodes, levels };
}
