import Film from '@lucide/icons/icons/film';
import Pause from '@lucide/icons/icons/pause';
import Play from '@lucide/icons/icons/play';
import Repeat from '@lucide/icons/icons/repeat';
import Square from '@lucide/icons/icons/square';
import type { ClipHandle, NodeHandle } from 'helio-scene';
import type { ComponentChildren } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { labelOf } from '../editing/node-look.tsx';
import { isReady, resourceLabel } from '../resources/resource-kinds.ts';
import { useCommands, useFrame, useInspector, useScene } from '../state/context.ts';
import { useCostly, useRedraw } from '../state/costly.ts';
import { Button, CommandButton, Divider } from '../ui/button.tsx';
import { NumberField, Select } from '../ui/fields.tsx';
import { MOST_CHOICES } from '../ui/picker.tsx';
import { Empty } from '../ui/section.tsx';
import { Ruler } from './ruler.tsx';
import { Tracks } from './tracks.tsx';
import { animatedAbove, animationsIn, Transport } from './transport.ts';

const SPEEDS = [-1, 0.1, 0.25, 0.5, 1, 2, 4];

/** The clips of the animation that moves the selection, or else of the one that was last shown, or the scene's first. */
export function TimelinePanel() {
  const { selection } = useInspector();
  const scene = useScene();
  const animations = animationsIn(scene);
  const owners = useCostly(
    () => [...(animations?.nodes().subarray(0, MOST_CHOICES) ?? [])],
    [],
    animations?.count ?? 0,
  );
  const above = useCostly(() => animatedAbove(scene, selection.active), [selection.active]);
  const last = useRef<NodeHandle | null>(null);
  const [wanted, setWanted] = useState<ClipHandle | null>(null);

  const hasClips = (node: NodeHandle | null) =>
    node !== null && animations?.has(node) && animations.clipNames(node).length > 0;
  const owner = [above, last.current, ...owners].find(hasClips) ?? null;
  const animation = owner === null ? null : animations?.get(owner);
  last.current = owner;
  if (owner === null || !animation) return <Empty icon={Film} title="The scene has no animation" />;

  const { clips, playbacks } = animation;
  const playing = playbacks.find(({ clip }) => clip === wanted) ?? playbacks[0];
  const clip = playing?.clip ?? (wanted !== null && clips.includes(wanted) ? wanted : clips[0]);
  const transport = new Transport(scene, owner, clip);
  const switchTo = (next: ClipHandle) => {
    const following = new Transport(scene, owner, next);
    if (transport.playback && !following.playback) {
      if (transport.isPlaying) following.toggle();
      else following.seek(0);
    }
    setWanted(next);
  };
  const ownerOptions = [...new Set([...owners, owner])]
    .filter(hasClips)
    .map((node) => [node, labelOf(scene, node)] as const);
  const clipOptions = clips.map((handle) => [handle, resourceLabel(scene, { kind: 'clip', handle })] as const);

  return (
    <div class="timeline">
      <Controls transport={transport}>
        {ownerOptions.length > 1 && (
          <Select
            label="Animated node"
            value={owner}
            options={ownerOptions}
            onChange={(node) => selection.set([node])}
          />
        )}
        <Select label="Clip" value={clip} options={clipOptions} onChange={switchTo} />
      </Controls>
      {isReady(scene, { kind: 'clip', handle: clip }) && (
        <Tracks key={clip} clip={scene.clips.get(clip)} owner={owner} animation={animation} />
      )}
    </div>
  );
}

/** All that follows the clock, so that the tracks are not rendered in every frame. */
function Controls({ transport, children }: { transport: Transport; children: ComponentChildren }) {
  const redraw = useRedraw();
  const latest = useRef(transport);
  latest.current = transport;
  const { time, duration, isPlaying, playback } = transport;
  const { loop = true, speed = 1 } = playback ?? {};
  useFrame('overlay', () => (transport.time !== time || transport.isPlaying !== isPlaying) && redraw());
  const act = (action: (transport: Transport) => void) => {
    action(latest.current);
    redraw();
  };
  useCommands(
    () => [
      {
        id: 'timeline.play',
        group: 'Timeline',
        label: isPlaying ? 'Pause' : 'Play',
        icon: isPlaying ? Pause : Play,
        keys: ['Space'],
        run: () => act((each) => each.toggle()),
      },
      { id: 'timeline.stop', group: 'Timeline', label: 'Stop', icon: Square, run: () => act((each) => each.stop()) },
    ],
    [isPlaying],
  );
  const seek = (to: number) => act((each) => each.seek(to));
  const speeds = [...new Set([...SPEEDS, speed])].sort((a, b) => a - b).map((each) => [each, `${each}×`] as const);
  return (
    <>
      <div class="panel-bar">
        {children}
        <Divider />
        <span class="transport">
          <CommandButton id="timeline.play" />
          <CommandButton id="timeline.stop" />
        </span>
        <Button
          look="icon"
          icon={Repeat}
          label="Loop"
          pressed={loop}
          onClick={() => act((each) => each.set({ loop: !loop }))}
        />
        <Select
          label="Speed"
          value={speed}
          options={speeds}
          onChange={(to) => act((each) => each.set({ speed: to }))}
        />
        <span class="grow" />
        <NumberField label="Time" value={time} step={0.01} min={0} max={duration} onChange={seek} />
        <span class="muted total">of {duration.toFixed(2)} s</span>
      </div>
      <Ruler time={time} duration={duration} onSeek={seek} />
    </>
  );
}
