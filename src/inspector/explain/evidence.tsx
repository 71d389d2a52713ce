import type { Explanation, NodeHandle, Scene } from 'helio-scene';
import { chunksOf } from 'helio-scene/chunks';
import type { ComponentChildren } from 'preact';
import { labelOf, NodeLink } from '../editing/node-look.tsx';
import { setShown, showEverything } from '../editing/visibility.ts';
import { formatLayers } from '../forms/layer-mask.ts';
import { BREAKS } from '../frame/breaks.ts';
import { ResourceLink } from '../resources/resource-link.tsx';
import { useInspector } from '../state/context.ts';
import { Button, CommandButton } from '../ui/button.tsx';
import { countOf, formatNumber, shortened } from '../ui/format.ts';

/** A mesh can have thousands of primitives, and a node be lit by hundreds of lamps. */
const MOST_LISTED = 6;

export function Evidence({ explanation }: { explanation: Explanation }) {
  const {
    culprit,
    resource,
    chunk,
    layers,
    plane,
    distance = 0,
    pixels,
    draws = [],
    shadows = [],
  } = explanation.evidence;
  const facts: [string, ComponentChildren][] = [];
  if (culprit !== undefined) facts.push(['Culprit', <NodeLink node={culprit} />]);
  if (resource) facts.push(['Waits for', <ResourceLink to={resource} />]);
  if (resource?.failure) facts.push(['Failure', shortened(resource.failure)]);
  if (chunk !== undefined && chunk !== culprit) facts.push(['Chunk', <NodeLink node={chunk} />]);
  if (layers) facts.push(['Its layers', formatLayers(layers.node)], ["The view's", formatLayers(layers.view)]);
  if (plane) facts.push(['Outside', `${formatNumber(distance)} m past the ${plane} plane`]);
  if (pixels !== undefined && explanation.reason === 'too-small') facts.push(['Size', `${formatNumber(pixels)} px`]);
  for (const { index, material, instanceCount, apartFrom } of draws.slice(0, MOST_LISTED)) {
    facts.push([
      `Draw ${index}`,
      <>
        {material === null ? 'Default material' : <ResourceLink to={{ kind: 'material', handle: material }} />}
        <p>
          {countOf(instanceCount, 'instance')}
          {apartFrom &&
            draws.length > 1 &&
            `; apart from draw ${apartFrom.index} by ${BREAKS[apartFrom.by].label.toLowerCase()}`}
        </p>
      </>,
    ]);
  }
  if (draws.length > MOST_LISTED) facts.push(['And', countOf(draws.length - MOST_LISTED, 'more draw')]);
  for (const light of shadows.slice(0, MOST_LISTED)) facts.push(['Shadow of', <NodeLink node={light} />]);
  if (facts.length === 0) return null;
  return (
    <dl class="facts">
      {facts.map(([name, value]) => (
        <>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </>
      ))}
    </dl>
  );
}

/** The one step that takes the obstacle away, where there is one. */
export function Remedy({ node, explanation: { reason, evidence } }: { node: NodeHandle; explanation: Explanation }) {
  const state = useInspector();
  const culprit = evidence.culprit ?? node;
  const name = shortened(labelOf(state.scene, culprit), 24);
  const editButton = (label: string, edit: (scene: Scene) => void) => (
    <Button label={label} onClick={() => state.edit(label, edit)} />
  );
  switch (reason) {
    case 'hidden':
    case 'ancestor-hidden':
      return <Button label={`Show ${name}`} onClick={() => setShown(state, [culprit], true)} />;
    case 'disabled':
    case 'ancestor-disabled':
      return editButton(`Enable ${name}`, (scene) => scene.setEnabled(culprit, true));
    case 'zero-scale':
    case 'ancestor-zero-scale':
      return editButton(`Mend the scale of ${name}`, (scene) =>
        scene.setScale(
          culprit,
          scene.getScale(culprit).map((factor) => factor || 1),
        ),
      );
    case 'chunk-detached':
      return editButton(`Attach ${name}`, (scene) => chunksOf(scene).update(culprit, { attached: true }));
    case 'outside-frustum':
    case 'chunk-outside-frustum':
    case 'too-small':
      return <CommandButton id="view.frame" look="plain" />;
    case 'cut-away':
      return <Button label={`Switch off ${name}`} onClick={() => setShown(state, [culprit], false)} />;
    case 'part-hidden':
    case 'not-isolated':
    case 'ghosted':
      return <Button label="Show all" onClick={() => showEverything(state)} />;
    default:
      return null;
  }
}
