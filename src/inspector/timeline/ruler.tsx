import { formatNumber } from '../ui/format.ts';
import { roundUp } from '../ui/numbers.ts';

const MOST_MARKS = 10;
/** What an arrow key moves by: a frame of film. */
const STEP_SECONDS = 1 / 24;

/** The scale of seconds, on which the time is set, and the line that shows it across the tracks. */
export function Ruler({ time, duration, onSeek }: { time: number; duration: number; onSeek(time: number): void }) {
  const span = duration || 1;
  const gap = roundUp(span / MOST_MARKS);
  const leftOf = (seconds: number) => ({ left: `${(100 * seconds) / span}%` });
  const follow = ({ currentTarget, clientX }: PointerEvent) => {
    const { left, width } = (currentTarget as HTMLElement).getBoundingClientRect();
    onSeek(((clientX - left) / width) * span);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = event.shiftKey ? gap : STEP_SECONDS;
    const to = { ArrowLeft: time - step, ArrowRight: time + step, Home: 0, End: duration }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    onSeek(to);
  };
  return (
    <div class="ruler-band">
      <div
        class="ruler"
        role="slider"
        tabIndex={0}
        data-main
        aria-label="Playhead"
        aria-valuemin={0}
        aria-valuemax={duration}
        aria-valuenow={time}
        aria-valuetext={`${time.toFixed(2)} seconds`}
        onKeyDown={onKeyDown}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          follow(event);
        }}
        onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && follow(event)}
      >
        {Array.from({ length: Math.ceil((0.97 * span) / gap) }, (_, i) => (
          <span class="ruler-mark" style={leftOf(i * gap)}>
            {formatNumber(i * gap)}
          </span>
        ))}
        <span class="playhead" style={leftOf(time)} />
      </div>
    </div>
  );
}
