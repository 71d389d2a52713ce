import { checkObject } from '../../base/arguments.ts';
import type { NodeHandle } from '../../base/handles.ts';
import type { Trigger } from '../../graph/components/trigger.ts';
import type { OverlapOptions } from '../../spatial/queries/overlap.ts';
import { graphOf } from '../graph-of.ts';
import type { Scene } from '../scene.ts';
import { queryTrigger, triggerStore } from './triggers.ts';

/** A mesh node came into a trigger, or is no longer in it. After an exit, either node may be gone: ask `scene.has`. */
export interface TriggerEvent {
  /** Whether the node came or left. */
  type: 'enter' | 'exit';
  /** The node that has the trigger. */
  trigger: NodeHandle;
  /** The mesh node. */
  node: NodeHandle;
}

/** An account of what is in each of a scene's triggers. */
export interface TriggerTracker {
  /** What has changed since the last call: all exits, and then all entries. The scene may be edited while they are read. */
  poll(): TriggerEvent[];
  /** The nodes that were in a trigger at the last `poll`. */
  nodesIn(trigger: NodeHandle): Int32Array;
}

interface Content {
  readonly shape: Trigger;
  /** Ascending. */
  readonly nodes: Int32Array;
}

const NONE = /* @__PURE__ */ new Int32Array(0);

/** Follows what is in each of the scene's triggers, as `queryTrigger` finds it with these options. */
export function trackTriggers(scene: Scene, options: OverlapOptions = {}): TriggerTracker {
  const query = { ...checkObject('options', options) };
  const graph = graphOf(scene);
  const { stages } = scene;
  let contents = new Map<NodeHandle, Content>();
  let version = -1;

  return {
    poll() {
      stages.flush(false);
      // A filter may answer otherwise in a scene that is the same.
      const isStill = graph.version === version && !query.filter;
      const next = new Map<NodeHandle, Content>();
      for (const [trigger, shape] of triggerStore(graph).values) {
        const old = contents.get(trigger);
        const isSame = isStill && old?.shape === shape;
        next.set(trigger, isSame ? old : { shape, nodes: queryTrigger(scene, trigger, query).sort() });
      }
      const events: TriggerEvent[] = [];
      addMissing(events, 'exit', contents, next);
      addMissing(events, 'enter', next, contents);
      contents = next;
      version = graph.version;
      return events;
    },
    nodesIn: (trigger) => (contents.get(trigger)?.nodes ?? NONE).slice(),
  };
}

/** Adds an event for each node that a trigger has in `having`, and not in `lacking`. */
function addMissing(
  events: TriggerEvent[],
  type: TriggerEvent['type'],
  having: ReadonlyMap<NodeHandle, Content>,
  lacking: ReadonlyMap<NodeHandle, Content>,
): void {
  for (const [trigger, { nodes }] of having) {
    const others = lacking.get(trigger)?.nodes ?? NONE;
    if (others === nodes) continue;
    let at = 0;
    for (const node of nodes) {
      while (at < others.length && others[at] < node) at++;
      if (others[at] !== node) events.push({ type, trigger, node });
    }
  }
}
