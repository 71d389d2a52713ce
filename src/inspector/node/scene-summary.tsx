import type { ViewOptions } from 'helio-scene';
import { fieldsAfter } from '../forms/change.ts';
import { Form } from '../forms/form.tsx';
import { hintsOf } from '../forms/hints.ts';
import { RESOURCE_KINDS, type ResourceKind, tableOf } from '../resources/resource-kinds.ts';
import { useInspector, useScene } from '../state/context.ts';
import { useCostly, useRedraw } from '../state/costly.ts';
import { formatCount, formatNumber } from '../ui/format.ts';
import { Section } from '../ui/section.tsx';
import { VariantSection } from './variant-section.tsx';

/** What the Node panel shows while nothing is selected. */
export function SceneSummary() {
  const scene = useScene();
  // Not for each move: in a large scene, measuring takes longer than a frame.
  const bounds = useCostly(() => scene.getWorldBounds(null), [], scene.meshRenderers.count);
  const counts = Object.entries({
    Nodes: scene.nodeCount,
    'Mesh nodes': scene.meshRenderers.count,
    Lights: scene.lights.count,
    Cameras: scene.cameras.count,
    ...Object.fromEntries(
      Object.entries(RESOURCE_KINDS).map(([kind, { title }]) => [title, tableOf(scene, kind as ResourceKind).count]),
    ),
  });
  const size = bounds?.max.map((high, axis) => formatNumber(Number((high - bounds.min[axis]).toPrecision(4))));
  return (
    <div class="scroll">
      <p class="subject muted">Select a node in the tree or the picture to see and edit it.</p>
      <Section title="Scene">
        <dl class="facts">
          {counts.map(
            ([name, count], i) =>
              (i === 0 || count > 0) && (
                <>
                  <dt>{name}</dt>
                  <dd>{formatCount(count)}</dd>
                </>
              ),
          )}
          <dt>Size</dt>
          <dd>{size ? `${size.join(' × ')} m` : 'None'}</dd>
        </dl>
      </Section>
      <VariantSection node={null} />
      <ViewSection />
    </div>
  );
}

/** A view is no part of the scene, so these are neither undone nor saved. */
function ViewSection() {
  const { view, notices } = useInspector();
  const redraw = useRedraw();
  return (
    <Section title="View">
      <Form
        value={view.getOptions()}
        hints={hintsOf('view')}
        onChange={(change) => {
          try {
            view.setOptions(fieldsAfter(view.getOptions(), change) as ViewOptions);
          } catch (error) {
            notices.error(error);
          }
          redraw();
        }}
      />
    </Section>
  );
}
