import { HelioError } from '../../base/errors.ts';
import type { Changes } from '../../graph/change-logs.ts';
import { graphOf } from '../graph-of.ts';
import type { Scene } from '../scene.ts';

/** One consumer's own account of what changed in a scene. */
export interface ChangeTracker {
  /** What changed since the last poll, or since the tracker was made. The lists are the caller's to keep. */
  poll(): Changes;
  /** A tracker that is never polled remembers every destroyed node. */
  dispose(): void;
}

/** Starts an account of what changes in the scene from now on, by any means. */
export function trackChanges(scene: Scene): ChangeTracker {
  const { changes } = graphOf(scene);
  const { stages } = scene;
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
