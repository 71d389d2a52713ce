import ListOrdered from '@lucide/icons/icons/list-ordered';
import { getQueue, type QueuedDraw } from 'helio-scene/debug';
import { getDraws } from 'helio-scene/queries';
import { useState } from 'preact/hooks';
import { labelOf } from '../editing/node-look.tsx';
import { resourceLabel } from '../resources/resource-kinds.ts';
import { useInspector } from '../state/context.ts';
import { useCostly, useTick } from '../state/costly.ts';
import { ChoiceList } from '../ui/choice-list.tsx';
import { countOf, formatCount } from '../ui/format.ts';
import { Empty } from '../ui/section.tsx';
import { BREAKS } from './breaks.ts';

const LOOK_SECONDS = 0.5;

/** The draws of the colour passes in order, each with what keeps it from the one before. Choosing one selects its nodes. */
export function QueuePanel() {
  const { scene, view, selection } = useInspector();
  const draws = useCostly(() => getQueue(view), [view], useTick(LOOK_SECONDS));
  const [chosen, setChosen] = useState(-1);
  if (draws.length === 0) return <Empty icon={ListOrdered} title="The view draws nothing" />;

  const rowOf = (i: number) => {
    const { pass, geometry, material, instanceCount, firstNode, breaks } = draws[i];
    return (
      <span class="queue-row">
        <span class="figure muted">{i}</span>
        <span class="muted">{pass}</span>
        <span class="clip">
          {material === null ? 'Default' : resourceLabel(scene, { kind: 'material', handle: material })}
        </span>
        <span class="clip">{resourceLabel(scene, { kind: 'geometry', handle: geometry })}</span>
        <span class="clip">{labelOf(scene, firstNode)}</span>
        <span class="figure">{formatCount(instanceCount)}</span>
        <span class="breaks">
          {breaks.map((name) => (
            <span class={`badge break-${name}`} title={BREAKS[name].meaning}>
              {BREAKS[name].label}
            </span>
          ))}
        </span>
      </span>
    );
  };
  const choose = (i: number) => {
    setChosen(i);
    selection.set(getDraws(view)[i]?.nodes ?? []);
  };
  const cause = draws[chosen]?.breaks[0];
  return (
    <>
      <div class="queue-row queue-head" aria-hidden="true">
        <span class="figure">#</span>
        <span>Pass</span>
        <span>Material</span>
        <span>Geometry</span>
        <span>First node</span>
        <span class="figure">Instances</span>
        <span>New draw because of</span>
      </div>
      <ChoiceList
        label="Draws"
        count={draws.length}
        chosen={chosen < draws.length ? chosen : -1}
        row={rowOf}
        onChoose={choose}
      />
      <div class="panel-foot">
        <span class="clip">{cause ? `${BREAKS[cause].label}: ${BREAKS[cause].meaning}` : summaryOf(draws)}</span>
      </div>
    </>
  );
}

function summaryOf(draws: readonly QueuedDraw[]): string {
  const causes = new Map<string, number>();
  let instances = 0;
  for (const { breaks, instanceCount } of draws) {
    instances += instanceCount;
    if (breaks.length > 0) causes.set(breaks[0], (causes.get(breaks[0]) ?? 0) + 1);
  }
  const byCause = [...causes].sort((a, b) => b[1] - a[1]).map(([cause, count]) => `${formatCount(count)} by ${cause}`);
  return `${countOf(instances, 'instance')} in ${countOf(draws.length, 'draw')}${causes.size > 0 ? `. Breaks: ${byCause.join(', ')}` : ''}`;
}
