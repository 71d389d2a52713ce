import type { ExplainReason, NodeHandle, Scene, View } from 'helio-scene';
import { getQueue } from 'helio-scene/debug';
import { NodeLink } from '../editing/node-look.tsx';
import { walk } from '../editing/walk.ts';
import { formatCount } from '../ui/format.ts';

/** An explanation takes some tens of microseconds, and more in a large list; the time bounds the worst of that. */
const MOST_ASKED = 500;
const MOST_MS = 50;

export interface Tally {
  readonly asked: number;
  readonly isWhole: boolean;
  readonly reasons: Map<ExplainReason, { count: number; first: NodeHandle; drawn: boolean }>;
}

/** What becomes of the first mesh nodes in a subtree. */
export function tallyBelow(scene: Scene, view: View, root: NodeHandle): Tally {
  const reasons: Tally['reasons'] = new Map();
  const deadline = performance.now() + MOST_MS;
  let asked = 0;
  for (const node of walk(scene, root)) {
    if (!scene.meshRenderers.has(node)) continue;
    if (asked === MOST_ASKED || (asked >= 10 && performance.now() > deadline))
      return { asked, isWhole: false, reasons };
    let { reason, drawn } = view.explain(node);
    // A renderer that culls on the GPU leaves the view's own lists behind.
    if (reason === 'changed-since-cull') {
      getQueue(view);
      ({ reason, drawn } = view.explain(node));
    }
    const known = reasons.get(reason) ?? { count: 0, first: node, drawn };
    reasons.set(reason, known);
    known.count++;
    asked++;
  }
  return { asked, isWhole: true, reasons };
}

export function Descendants({ tally: { asked, isWhole, reasons } }: { tally: Tally }) {
  return (
    <>
      <table class="table outcomes">
        <thead>
          <tr>
            <th>Outcome</th>
            <th class="figure">Nodes</th>
            <th>Such as</th>
          </tr>
        </thead>
        <tbody>
          {[...reasons].map(([reason, { count, first, drawn }]) => (
            <tr key={reason}>
              <td class={drawn ? 'good' : 'danger'}>{reason}</td>
              <td class="figure">{formatCount(count)}</td>
              <td>
                <NodeLink node={first} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {!isWhole && <p class="footnote">These are the first {formatCount(asked)} of them.</p>}
    </>
  );
}
