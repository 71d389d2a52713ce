import { checkObject } from '../../base/arguments.ts';
import { HelioError } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import type { ComponentStore } from '../../graph/components/component-store.ts';
import { SparseStore } from '../../graph/components/sparse-store.ts';
import { makeTrigger, type Trigger, type TriggerOptions } from '../../graph/components/trigger.ts';
import { perGraph } from '../../graph/per-graph.ts';
import { findOverlaps, type OverlapOptions } from '../../spatial/queries/overlap.ts';
import { triggerVolume } from '../../spatial/queries/trigger-volume.ts';
import { graphOf } from '../graph-of.ts';
import type { Scene } from '../scene.ts';

export const triggerStore = /* @__PURE__ */ perGraph(
  (graph) => new SparseStore<TriggerOptions, Trigger>(graph, { name: 'helio.trigger', make: makeTrigger }),
);

/** The scene's triggers: volumes that `queryTrigger` and `trackTriggers` look into. */
export const triggersOf = (scene: Scene): ComponentStore<TriggerOptions, Trigger> => triggerStore(graphOf(scene));

/** The mesh nodes in a node's trigger, but for the node itself, in no set order. A disabled trigger holds none. */
export function queryTrigger(scene: Scene, node: NodeHandle, options: OverlapOptions = {}): Int32Array {
  const graph = graphOf(scene);
  const trigger = triggerStore(graph).get(node);
  const row = graph.handles.rowOfLive(node);
  if (!trigger) throw new HelioError('INVALID_ARGUMENT', `${graph.label(row)} has no trigger`);
  const { layers = trigger.layers } = checkObject('options', options);
  const volume = scene.isEnabled(node) ? triggerVolume(trigger, graph.worlds.affine(row)) : null;
  if (!volume) return new Int32Array(0);
  return findOverlaps(scene.stages, volume, { ...options, layers }).filter((found) => found !== node);
}
