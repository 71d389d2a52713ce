import { roundUp } from '../ui/numbers.ts';
import { type FrameStage, LOG_SECONDS, type Sample, totalMs } from './frame-log.ts';

interface ChartProps {
  stages: readonly FrameStage[];
  columns: readonly (Sample | null)[];
  /** The column that is being looked at, or −1. */
  chosen: number;
  onChoose(column: number): void;
}

/** A bar for each column, of its stages one upon another. */
export function FrameChart({ stages, columns, chosen, onChoose }: ChartProps) {
  const top = roundUp(Math.max(0.5, ...columns.map((sample) => (sample ? totalMs(sample) : 0))));
  const floors = columns.map(() => 0);
  const paths = stages.map(({ field }) =>
    columns.map((sample, x) => {
      const height = (100 * (sample?.profile[field] ?? 0)) / top;
      floors[x] += height;
      return height > 0 ? `M${x} ${(100 - floors[x]).toFixed(2)}h.8v${height.toFixed(2)}h-.8z` : '';
    }),
  );
  const filled = columns.flatMap((sample, x) => (sample ? x : []));
  const sample = columns[chosen];

  const onKeyDown = (event: KeyboardEvent) => {
    const at = chosen < 0 ? columns.length : chosen;
    const to = { ArrowLeft: filled.findLast((x) => x < at) ?? chosen, ArrowRight: filled.find((x) => x > at) ?? -1 }[
      event.key
    ];
    if (to === undefined) return;
    event.preventDefault();
    onChoose(to);
  };
  const onPointerMove = ({ currentTarget, clientX }: PointerEvent) => {
    const { left, width } = (currentTarget as HTMLElement).getBoundingClientRect();
    const at = ((clientX - left) / width) * columns.length - 0.5;
    onChoose(filled.reduce((best, x) => (best < 0 || Math.abs(x - at) < Math.abs(best - at) ? x : best), -1));
  };
  return (
    <div
      class="chart"
      role="slider"
      tabIndex={0}
      aria-label={`Frames of the last ${LOG_SECONDS} seconds`}
      aria-valuemin={0}
      aria-valuemax={columns.length}
      aria-valuenow={chosen < 0 ? columns.length : chosen}
      aria-valuetext={sample ? `${totalMs(sample).toFixed(2)} ms` : 'now'}
      onKeyDown={onKeyDown}
      onBlur={() => onChoose(-1)}
      onPointerMove={onPointerMove}
      onPointerLeave={() => onChoose(-1)}
    >
      <svg viewBox={`0 0 ${columns.length} 100`} preserveAspectRatio="none" aria-hidden="true">
        {chosen >= 0 && <rect class="chosen" x={chosen - 0.1} width="1" height="100" />}
        {stages.map(({ field }, i) => (
          <path class={`stage-${field}`} d={paths[i].join('')} />
        ))}
      </svg>
      <span class="level">{top} ms</span>
      <span class="level half">{top / 2} ms</span>
    </div>
  );
}
