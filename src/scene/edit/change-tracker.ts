import { HelioError } from '../../base/errors.ts';
import { perGraph } from '../../graph/per-graph.ts';
import { stagesOf } from '../graph-of.ts';
import type { Scene } from '../scene.ts';
import { ChangeLogs, type Changes } from './change-logs.ts';

/** One consumer's own account of what changed in a scene. */
export interface ChangeTracker {
  /** What changed since the last poll, or since the tracker was made. The lists are the caller's to keep. */
  poll(): Changes;
  /** Ends the account. A tracker that is never polled remembers every destroyed node. */
  dispose(): void;
}

const logsOf = /* @__PURE__ */ perGraph((graph) => new ChangeLogs(graph));

/** Starts an account of what changes in the scene from now on, by any means. */
export function trackChanges(scene: Scene): ChangeTracker {
  const stages = stagesOf(scene);
  const changes = logsOf(stages.graph);
  // What moved before now is none of this tracker's news.
  stages.flush(false);
  const log = changes.open();
  let disposed = false;
  return {
    poll() {
      if (disposed) throw new HelioError('DISPOSED', 'the change tracker was disposed of');
      stages.flush(false);
      return changes.drain(log);
    },
    dispose() {
      if (!disposed) changes.close(log);
      disposed = true;
    },
  };
}
