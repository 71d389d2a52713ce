import { show } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import type { BulkFeed } from '../bulk-feed.ts';
import type { Culler } from '../culler.ts';
import type { ExplainEvidence, ExplainStage, ExplainStep, Explanation, Stop } from './explanation.ts';
import { checkBounds, checkIndex, checkLocal, checkNode, checkWorld, type StageCheck } from './scene-stages.ts';
import { checkDraw, checkLod, checkQueue, checkVisibility } from './view-stages.ts';

const CHECKS: readonly [ExplainStage, StageCheck][] = [
  ['node', checkNode],
  ['local', checkLocal],
  ['world', checkWorld],
  ['bounds', checkBounds],
  ['index', checkIndex],
  ['visibility', checkVisibility],
  ['lod', checkLod],
  ['queue', checkQueue],
  ['draw', checkDraw],
];

/** Walks a node through the stages. A cull records nothing for this: all of it is read from the index, lists and queues. */
export function explain(culler: Culler, node: NodeHandle): Explanation {
  const { graph, scene } = culler.workshop;
  if (graph.handles.find(node) !== 0) {
    culler.assertLive();
    scene.flush(false);
    culler.color.list.tune(culler.settings);
  }
  const row = graph.handles.find(node);
  const stale = culler.isStale;
  const evidence: ExplainEvidence = {};
  const steps: ExplainStep[] = [];
  const conclude = (stage: ExplainStage, { reason, message }: Stop): Explanation => {
    const drawn = reason === 'drawn' || reason === 'ghosted';
    const subject = row === 0 ? `node ${show(node)}` : graph.label(row);
    const notes = [
      !drawn && evidence.shadows?.length ? '; it still casts a shadow' : '',
      stale && row !== 0 && reason !== 'changed-since-cull' ? ' (there were changes since the last cull)' : '',
    ];
    steps.push({ stage, passed: drawn, message });
    const verdict = `${subject} is ${drawn ? 'drawn' : 'not drawn'}: ${message}${notes.join('')}`;
    return { drawn, stage, reason, message: verdict, stale, evidence, steps };
  };

  if (row === 0) {
    const message = graph.handles.wasIssued(node) ? 'it was destroyed' : 'it is no node of this scene';
    return conclude('node', { reason: 'stale-handle', message });
  }
  for (const stopOf of graph.plugs.streams) {
    const stop = stopOf(node);
    if (stop) return conclude('node', stop);
  }
  const proxy = culler.workshop.chunks?.drawnProxy(culler, node);
  const drawable = proxy ?? graph.meshRenderers.drawableAt(row);
  if (!drawable) {
    const hint = graph.hierarchy.firstChild(row) === 0 ? '' : '; ask about one of its descendants';
    return conclude('node', { reason: 'no-mesh', message: `it has no mesh${hint}` });
  }
  const shadows = culler.rowRevision === graph.order.revision && culler.lightStage?.lightsShadowedBy(node, row);
  if (shadows) evidence.shadows = shadows;

  const { display } = culler.workshop;
  const isGhost = display?.modeOf(row) === 'ghosted';
  const pass = isGhost ? culler.ghostPass : culler.color;
  const subject = { culler, graph, node, row, drawable, isProxy: !!proxy, pass, evidence };
  let found = '';
  for (const [stage, check] of CHECKS) {
    const whole = check(subject);
    const result = (drawable.bulk as BulkFeed | null)?.explain(stage, subject, whole) ?? whole;
    if (typeof result !== 'string') return conclude(stage, result);
    found = result;
    if (stage !== 'draw') steps.push({ stage, passed: true, message: result });
  }
  return conclude('draw', isGhost ? display.explain(subject) : { reason: 'drawn', message: found });
}
