// What `view.explain` says of a node in a chunk.
import type { NodeHandle } from '../../base/handles.ts';
import type { Stop } from '../../view/explain/explanation.ts';
import { blame, type Subject } from '../../view/explain/scene-stages.ts';
import { describeOutside, furthestOutside } from '../../view/explain/view-stages.ts';

/** The roots of the chunks that hold a row, outermost first. */
function chunksAround({ graph: { chunks }, row }: Subject): NodeHandle[] {
  const roots: NodeHandle[] = [];
  for (let root = chunks?.rootOf(row); root; root = chunks?.around(root)) roots.push(root);
  return roots.reverse();
}

const blameChunk = (subject: Subject, root: NodeHandle): string =>
  `the chunk ${blame(subject, subject.graph.handles.rowOfLive(root))}`;

/** Whether the chunk's proxy is drawn, and is not the subject itself. */
const replaces = ({ culler, node, isProxy }: Subject, root: NodeHandle): boolean =>
  !(isProxy && root === node) && !!culler.workshop.chunks?.drawnProxy(culler, root);

export function explainIndex(subject: Subject, found: string): string | Stop {
  const { graph, row, evidence, isProxy } = subject;
  const chunk = graph.chunks?.rootOf(row);
  if (!chunk) return found;
  evidence.chunk = chunk;
  const detached = graph.chunks?.detachedRootOf(row);
  if (detached) return { reason: 'chunk-detached', message: `${blameChunk(subject, detached)} is detached` };
  return isProxy ? 'its chunk is attached' : `${found} of the chunk ${graph.label(graph.handles.rowOfLive(chunk))}`;
}

export function explainVisibility(subject: Subject): string | Stop | null {
  const { culler } = subject;
  for (const root of chunksAround(subject)) {
    const { entry } = culler.workshop.index.regions.of(root);
    if (furthestOutside(culler, entry).distance > 0) {
      const where = describeOutside(subject, entry);
      const message = `${blameChunk(subject, root)} is ${where}, and was skipped whole`;
      return { reason: 'chunk-outside-frustum', message };
    }
    if (replaces(subject, root)) return 'its chunk is in the frustum';
  }
  return null;
}

export function explainLod(subject: Subject): Stop | null {
  const root = chunksAround(subject).find((each) => replaces(subject, each));
  return root ? { reason: 'replaced-by-proxy', message: `${blameChunk(subject, root)} is drawn as its proxy` } : null;
}
