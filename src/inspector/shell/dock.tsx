import ChevronDown from '@lucide/icons/icons/chevron-down';
import ChevronUp from '@lucide/icons/icons/chevron-up';
import TriangleAlert from '@lucide/icons/icons/triangle-exclamation-point';
import { useErrorBoundary, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useInspector } from '../state/context.ts';
import { plainWords } from '../state/notices.ts';
import type { Dock as DockName, Panel } from '../state/panels.ts';
import { Button } from '../ui/button.tsx';
import { moveFocus } from '../ui/roving.ts';
import { Empty } from '../ui/section.tsx';

/** In CSS pixels. At 1280 wide, they leave the picture more than half of the window. */
const SIZES = { left: 272, right: 328, bottom: 252 };
const SMALLEST = { left: 180, right: 260, bottom: 120 };
const LABELS = { left: 'Left panel', right: 'Right panel', bottom: 'Bottom panel' };

/** The panels at one side of the picture, as tabs. Folded, the bottom one leaves its tabs, and the others nothing. */
export function Dock({ name }: { name: DockName }) {
  const { panels } = useInspector();
  const [size, setSize] = useState(() =>
    name === 'left' ? Math.min(SIZES.left, Math.round(innerWidth * 0.22)) : SIZES[name],
  );
  const front = panels.front(name);
  const open = !panels.isFolded(name);
  if (!front || (!open && name !== 'bottom')) return null;

  const onKeyDown = (event: KeyboardEvent) =>
    moveFocus(event, [...(event.currentTarget as HTMLElement).querySelectorAll('button')], 'x')?.click();

  return (
    <section
      class={`dock dock-${name}`}
      aria-label={LABELS[name]}
      style={open ? { [name === 'bottom' ? 'height' : 'width']: `${size}px` } : {}}
    >
      <header>
        <div
          class={open ? 'tabs open grow' : 'tabs grow'}
          role="tablist"
          aria-label={LABELS[name]}
          onKeyDown={onKeyDown}
        >
          {panels.in(name).map(({ id, title, longTitle }) => (
            <button
              key={id}
              type="button"
              role="tab"
              title={longTitle}
              id={`tab-${id}`}
              aria-selected={id === front.id}
              aria-controls={open && id === front.id ? `panel-${id}` : undefined}
              tabIndex={id === front.id ? 0 : -1}
              onClick={() => panels.show(id)}
            >
              {title}
            </button>
          ))}
        </div>
        {name === 'bottom' && (
          <Button
            look="icon"
            icon={open ? ChevronDown : ChevronUp}
            label={open ? 'Fold the panel' : 'Unfold the panel'}
            onClick={() => panels.fold(name, open)}
          />
        )}
      </header>
      {open && <TabPanel key={front.id} panel={front} />}
      {open && <Splitter dock={name} size={size} onResize={setSize} />}
    </section>
  );
}

/** A panel that fails says so, leaves the others working, and tries again when the scene or the selection changes. */
function TabPanel({ panel: { id, title, Content } }: { panel: Panel }) {
  const state = useInspector();
  const [error, retry] = useErrorBoundary();
  const inputs = error ? [state.revision.value, state.selection.nodes] : null;
  const failedWith = useRef(inputs);
  useLayoutEffect(() => {
    const changed = inputs && failedWith.current?.some((input, i) => input !== inputs[i]);
    failedWith.current = changed ? null : inputs;
    if (changed) retry();
  });
  return (
    <div class="tab-panel" role="tabpanel" id={`panel-${id}`} aria-labelledby={`tab-${id}`} tabIndex={-1}>
      <h2 class="unseen">{title}</h2>
      {error ? (
        <Empty icon={TriangleAlert} title="This panel cannot be shown">
          {plainWords(error)}
        </Empty>
      ) : (
        <Content />
      )}
    </div>
  );
}

const KEY_STEP = 16;

function Splitter({ dock, size, onResize }: { dock: DockName; size: number; onResize(size: number): void }) {
  const largest = Math.round(dock === 'bottom' ? innerHeight * 0.7 : innerWidth * 0.35);
  const resize = (to: number) => onResize(Math.round(Math.max(Math.min(to, largest), SMALLEST[dock])));
  const [grow, shrink] = { left: ['Right', 'Left'], right: ['Left', 'Right'], bottom: ['Up', 'Down'] }[dock];
  return (
    <hr
      class="splitter"
      tabIndex={0}
      aria-label={`Size of the ${dock} panel`}
      aria-orientation={dock === 'bottom' ? 'horizontal' : 'vertical'}
      aria-valuenow={size}
      aria-valuemin={SMALLEST[dock]}
      aria-valuemax={largest}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX, clientY }) => {
        if (!currentTarget.hasPointerCapture(pointerId)) return;
        const { left, right, bottom } = (currentTarget.parentElement as HTMLElement).getBoundingClientRect();
        resize({ left: clientX - left, right: right - clientX, bottom: bottom - clientY }[dock]);
      }}
      onDblClick={() => resize(SIZES[dock])}
      onKeyDown={(event) => {
        const step = { [`Arrow${grow}`]: KEY_STEP, [`Arrow${shrink}`]: -KEY_STEP }[event.key];
        if (!step) return;
        event.preventDefault();
        resize(size + step);
      }}
    />
  );
}
