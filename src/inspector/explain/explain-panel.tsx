import Check from '@lucide/icons/icons/check';
import CircleCheck from '@lucide/icons/icons/circle-check';
import CircleX from '@lucide/icons/icons/circle-x';
import Folder from '@lucide/icons/icons/folder';
import ScanEye from '@lucide/icons/icons/scan-eye';
import X from '@lucide/icons/icons/x';
import type { ExplainStage, Explanation, NodeHandle } from 'helio-scene';
import { useEffect, useState } from 'preact/hooks';
import { labelOf } from '../editing/node-look.tsx';
import { useInspector, useScene } from '../state/context.ts';
import { useCostly, useTick } from '../state/costly.ts';
import { shortened } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import { Empty } from '../ui/section.tsx';
import { Descendants, tallyBelow } from './descendants.tsx';
import { Evidence, Remedy } from './evidence.tsx';

const STAGES: Record<ExplainStage, string> = {
  node: 'Node',
  local: 'Local transform',
  world: 'World transform',
  bounds: 'Bounds',
  index: 'Spatial index',
  visibility: 'Visibility',
  lod: 'Level of detail',
  queue: 'Render queue',
  draw: 'Draw',
};

/** The camera moves with no edit to the scene, so the question is asked again this often. */
const ASK_SECONDS = 0.25;

export function ExplainPanel() {
  const node = useInspector().selection.active;
  if (node !== null) return <Explained key={node} node={node} />;
  return (
    <Empty icon={ScanEye} title="Why is this not drawn?">
      Select a node to follow it through the stages of a frame, and see which one stops it.
    </Empty>
  );
}

/** The view's answer comes at once. For a node that it has queued, the renderer's then takes its place. */
function useExplanation(node: NodeHandle, tick: number): Explanation {
  const { view, renderer } = useInspector();
  const ofView = useCostly(() => view.explain(node), [view, node], tick);
  const [ofGpu, setOfGpu] = useState<Explanation | null>(null);
  // The view's own lists lag behind a renderer that culls on the GPU.
  const isOpen = ofView.drawn || ofView.reason === 'changed-since-cull';
  useEffect(() => {
    if (!isOpen) setOfGpu(null);
    else renderer?.explain(view, node).then(setOfGpu, () => setOfGpu(null));
  }, [ofView, renderer]);
  return (isOpen && renderer && ofGpu) || ofView;
}

const sentence = (text: string) => shortened(text.charAt(0).toUpperCase() + text.slice(1), 600);

function Explained({ node }: { node: NodeHandle }) {
  const { view, renderer } = useInspector();
  const scene = useScene();
  const tick = useTick(ASK_SECONDS);
  const explanation = useExplanation(node, tick);
  const { drawn, stage, reason, steps, stale } = explanation;
  const hasNoMesh = reason === 'no-mesh';
  const below = useCostly(
    () => (hasNoMesh && scene.has(node) ? tallyBelow(scene, view, node) : null),
    [view, hasNoMesh],
    tick,
  );
  const name = labelOf(scene, node);

  if (below && below.asked > 0) {
    return (
      <div class="scroll">
        <div class="verdict" role="status">
          <Icon of={Folder} />
          <h3>{name} is a group</h3>
          <p class="muted">It has no mesh of its own. This is what becomes of the meshes below it.</p>
        </div>
        <Descendants tally={below} />
      </div>
    );
  }
  return (
    <div class="scroll">
      <div class={drawn ? 'verdict drawn' : 'verdict stopped'} role="status">
        <Icon of={drawn ? CircleCheck : CircleX} />
        <h3>
          {name} is {drawn ? 'drawn' : 'not drawn'}
        </h3>
        <p class="muted">
          {drawn ? (
            reason === 'ghosted' ? (
              'It passes every stage, as a ghost.'
            ) : (
              'It passes every stage.'
            )
          ) : (
            <>
              Stopped at {STAGES[stage].toLowerCase()}: <code>{reason}</code>
            </>
          )}
        </p>
      </div>
      <ol class="stages" aria-label="Stages">
        {Object.entries(STAGES).map(([id, title]) => {
          const step = steps.findLast((each) => each.stage === id);
          const outcome = !step ? 'not reached' : step.passed ? 'passed' : 'stopped';
          return (
            <li key={id} data-outcome={outcome} aria-current={outcome === 'stopped' ? 'step' : undefined}>
              <span class="mark">{step && <Icon of={step.passed ? Check : X} />}</span>
              <div>
                <h4>
                  {title}
                  <span class="unseen">: {outcome}</span>
                </h4>
                {step && <p>{sentence(step.message)}</p>}
                {id === stage && <Evidence explanation={explanation} />}
                {id === stage && <Remedy node={node} explanation={explanation} />}
              </div>
            </li>
          );
        })}
      </ol>
      {drawn && !renderer && (
        <p class="footnote">With no renderer, this ends at the queue: what a GPU would do is not known.</p>
      )}
      {stale && reason === 'changed-since-cull' && (
        <p class="footnote">No frame has been drawn since the last change.</p>
      )}
    </div>
  );
}
