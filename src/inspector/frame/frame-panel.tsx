import Pause from '@lucide/icons/icons/pause';
import { createProfiler, getComponentKinds, type Profiler } from 'helio-scene/debug';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { useFrame, useInspector } from '../state/context.ts';
import { useTick } from '../state/costly.ts';
import { Button } from '../ui/button.tsx';
import { countOf, formatBytes } from '../ui/format.ts';
import { FrameChart } from './frame-chart.tsx';
import { FrameLog, LOG_SECONDS, type Sample, STAGES, totalMs } from './frame-log.ts';

const COLUMNS = 90;
const REDRAW_SECONDS = 0.2;

/** The CPU's time and work in each stage. It measures only while it shows, and holds still while a frame is looked at. */
export function FramePanel() {
  const { scene, view, renderer } = useInspector();
  const log = useMemo(() => new FrameLog(), [scene, view]);
  const profiler = useRef<Profiler | null>(null);
  const [isPaused, setPaused] = useState(false);
  const [chosen, setChosen] = useState(-1);
  useLayoutEffect(() => {
    const made = createProfiler(scene);
    profiler.current = made;
    return () => made.dispose();
  }, [scene]);
  useFrame('overlay', (seconds) => {
    const profile = profiler.current?.take(view);
    if (profile && !isPaused && chosen < 0) log.add(seconds, profile, renderer?.stats ?? null);
  });
  useTick(REDRAW_SECONDS);

  const columns = log.slowest(COLUMNS);
  const picked = columns[chosen];
  const shown = picked ?? log.samples.at(-1);
  const times = (ms: (sample: Sample) => number) => {
    const { mean, worst } = log.measure(ms);
    return (
      <>
        <td class="figure">{(picked ? ms(picked) : mean).toFixed(2)}</td>
        <td class="figure muted">{worst.toFixed(2)}</td>
      </>
    );
  };
  const kinds = getComponentKinds(scene).flatMap(({ name, store }) => (store.count > 0 ? name : []));
  const stages = STAGES.filter(({ runs }) => runs?.some((name) => kinds.includes(name)) ?? true);

  return (
    <div class="scroll frame">
      <table class="table" aria-label="Stages">
        <thead>
          <tr>
            <th>Stage</th>
            <th class="figure">{picked ? 'This' : 'Mean'} ms</th>
            <th class="figure">Worst</th>
            <th class="figure work">{picked ? 'This' : 'Last'} frame</th>
          </tr>
        </thead>
        <tbody>
          {stages.map(({ title, field, work }) => (
            <tr key={field}>
              <th scope="row">
                <span class={`key stage-${field}`} />
                {title}
              </th>
              {times(({ profile }) => profile[field])}
              <td class="figure muted">{shown && work?.(shown)}</td>
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">On the CPU</th>
            {times(totalMs)}
            <td />
          </tr>
        </tfoot>
      </table>
      <div class="chart-side">
        <div class="line">
          <strong>{log.pace(renderer ? 'renderCount' : 'updateCount')}</strong>
          <span class="muted grow clip">
            {shown?.gpu &&
              `${countOf(shown.gpu.triangleCount, 'triangle')} · ${formatBytes(shown.gpu.bytesUploaded)} uploaded`}
            {!!shown?.gpu?.occludedCount && ` · ${countOf(shown.gpu.occludedCount, 'node')} occluded`}
          </span>
          <Button
            look="icon"
            icon={Pause}
            label="Pause the chart"
            pressed={isPaused}
            onClick={() => setPaused(!isPaused)}
          />
        </div>
        <FrameChart stages={stages} columns={columns} chosen={chosen} onChoose={setChosen} />
        <div class="line aside">
          <span class="grow">{LOG_SECONDS} s ago</span>
          <span>now</span>
        </div>
      </div>
    </div>
  );
}
