import type { NodeHandle } from '../../base/handles.ts';
import type { Explanation, Stop } from '../../view/explain/explanation.ts';
import { feedOf } from '../../view/feed/view-feed.ts';
import type { View } from '../../view/view.ts';
import type { ViewDraws } from '../paths/view-draws.ts';
import type { DrawState } from './draw-state.ts';

const NOT_RENDERED: Stop = { reason: 'not-rendered', message: 'this renderer has not drawn the view yet' };
const OCCLUDED: Stop = { reason: 'occluded', message: 'its bounds are wholly hidden behind nearer things' };

/**
 * Carries `view.explain` on through the draw stage. `faultOf` tells why the draws of a state were left out, if they
 * were. All but the GPU's answer is read before the first wait, so the scene may be edited meanwhile.
 */
export async function explainDraw(
  view: View,
  node: NodeHandle,
  draws: ViewDraws | null,
  faultOf: (state: DrawState) => Stop | null,
): Promise<Explanation> {
  const feed = feedOf(view);
  let queued = view.explain(node);
  if (queued.reason === 'stale-handle' || queued.reason === 'no-camera') return queued;
  const stale = draws?.isStale ?? true;
  // On the GPU-driven path, drawing does not cull the view's own lists.
  if (queued.stale) {
    feed.refresh();
    queued = view.explain(node);
  }
  const explanation = { ...queued, stale };
  if (!queued.drawn) return explanation;
  if (!draws) return stopped(explanation, NOT_RENDERED);

  const states = (queued.evidence.draws ?? []).map(({ index }) => draws.stateOf(feed.draws.bins[index]));
  const faults = states.map(faultOf).filter((fault) => fault !== null);
  if (faults.length > 0 && faults.length === states.length) return stopped(explanation, faults[0]);
  if (await draws.isOccluded(node)) return stopped(explanation, OCCLUDED);
  if (faults.length === 0) return explanation;
  const note = `; ${faults.length} of its ${states.length} draws left out, as ${faults[0].message}`;
  return { ...explanation, message: explanation.message + note };
}

function stopped(explanation: Explanation, { reason, message }: Stop): Explanation {
  const { stale, steps } = explanation;
  const subject = explanation.message.slice(0, explanation.message.lastIndexOf(' is drawn: '));
  const note = stale && reason !== 'not-rendered' ? ' (there were changes since the last frame)' : '';
  return {
    ...explanation,
    drawn: false,
    reason,
    message: `${subject} is not drawn: ${message}${note}`,
    steps: [...steps.slice(0, -1), { stage: 'draw', passed: false, message }],
  };
}
