// The words over the picture: legends, whose camera it is, and what the tool in hand is doing.
import MonitorOff from '@lucide/icons/icons/monitor-off';
import Video from '@lucide/icons/icons/video';
import X from '@lucide/icons/icons/x';
import { useState } from 'preact/hooks';
import { labelOf } from '../editing/node-look.tsx';
import { Button } from '../ui/button.tsx';
import { Select } from '../ui/fields.tsx';
import { formatCount } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import type { Legend } from './debug/legend.ts';
import { OUTLINES } from './debug/outlines.ts';
import type { Session } from './session.ts';

export function HeadsUp({ session, fault }: { session: Session; fault: string | null }) {
  const [isDismissed, dismiss] = useState(false);
  return (
    <>
      <div class="viewport-corner">
        {fault !== null && !isDismissed && (
          <div class="viewport-card viewport-fault" role="alert">
            <Icon of={MonitorOff} />
            <div>
              <strong>The scene cannot be drawn</strong>
              <p>
                {fault.replace(/\.?$/, '.')} Boxes stand in for the meshes. The tree, the panels and the tools still
                work.
              </p>
            </div>
            <Button look="icon" icon={X} label="Dismiss the note on WebGPU" onClick={() => dismiss(true)} />
          </div>
        )}
        <CameraChip session={session} />
        <Legends session={session} />
      </div>
      <Readout session={session} />
    </>
  );
}

function CameraChip({ session: { state, cameras } }: { session: Session }) {
  const following = cameras.following.value;
  if (following === null && !cameras.outside.value) return null;
  const { scene } = state;
  const name = following === null ? 'Free camera' : labelOf(scene, following);
  const leave = cameras.outside.value ? () => cameras.stepInside() : () => cameras.takeOver();
  const label = cameras.frozen.value ? 'Thaw' : cameras.outside.value ? 'Back to the application' : 'Leave';
  return (
    <div class="viewport-card viewport-chip">
      <Icon of={Video} />
      <span class="clip">{name}</span>
      <Button label={label} onClick={leave} />
    </div>
  );
}

function Legends({ session }: { session: Session }) {
  const { legends, lags } = session.debug;
  if (legends.value.length === 0) return null;
  return (
    <section class="viewport-card legends" aria-label="Legend">
      {legends.value.map((legend) => (
        <LegendList legend={legend} session={session} />
      ))}
      {lags.value && <p>The scene is large, so this is refreshed less often than the picture.</p>}
    </section>
  );
}

function LegendList({ legend: { title, entries, note }, session }: { legend: Legend; session: Session }) {
  const { cellLevel } = session.settings;
  const levels = Math.max(session.debug.cellLevels.value, cellLevel.value + 1);
  return (
    <div key={title}>
      <header>
        <h2>{title}</h2>
        {title === OUTLINES.cells && (
          <Select
            label="Level of the cells"
            value={cellLevel.value}
            options={Array.from(
              { length: levels },
              (_, level) => [level, level === 0 ? 'Leaves' : `Level ${level}`] as const,
            )}
            onChange={(level) => {
              cellLevel.value = level;
            }}
          />
        )}
      </header>
      <ul>
        {entries.map(({ label, color, outline, count }) => (
          <li>
            <span class={outline ? 'legend-key outline' : 'legend-key'} style={{ color }} />
            <span class="grow clip">{label}</span>
            {count !== undefined && <span class="muted">{formatCount(count)}</span>}
          </li>
        ))}
      </ul>
      {note && <p>{note}</p>}
    </div>
  );
}

function Readout({ session: { manipulator, measuring, settings } }: { session: Session }) {
  const readout = manipulator.readout.value ?? (settings.tool.value === 'measure' ? measuring.prompt : null);
  return (
    <div class="viewport-readout" role="status">
      {readout && (
        <div class="viewport-card">
          <strong>{readout.text}</strong>
          <span class="muted">{readout.hint}</span>
        </div>
      )}
    </div>
  );
}
