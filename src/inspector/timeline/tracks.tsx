import type { Clip, NodeHandle, Track } from 'helio-scene';
import type { Animation } from 'helio-scene/animation';
import { useState } from 'preact/hooks';
import { labelOf } from '../editing/node-look.tsx';
import { resourceLabel } from '../resources/resource-kinds.ts';
import { useInspector, useScene } from '../state/context.ts';
import { ChoiceList } from '../ui/choice-list.tsx';

/** Keys that are closer than this share of the clip would run into each other, and are shown as one. */
const KEY_PLACES = 400;

const keyPaths = new WeakMap<Track, string>();

/** A dot for each key, as a path of strokes with no length, which keep their shape when it is stretched. */
function keysOf(track: Track, duration: number): string {
  let path = keyPaths.get(track);
  if (path === undefined) {
    const places = new Set(track.times.map((time) => Math.round((KEY_PLACES * Math.max(time, 0)) / (duration || 1))));
    path = [...places].map((x) => `M${x} 1h0`).join('');
    keyPaths.set(track, path);
  }
  return path;
}

/** What a clip moves, and when. Choosing a track selects its node. */
export function Tracks({ clip, owner, animation }: { clip: Clip; owner: NodeHandle; animation: Animation }) {
  const { selection, resource } = useInspector();
  const scene = useScene();
  const [chosen, setChosen] = useState(-1);
  const targetOf = ({ target, property }: Track): { isMaterial: boolean; handle: number | null } => {
    const isMaterial = property.startsWith('material.');
    const own = animation.targets.length === 0 && target === 0 ? owner : null;
    return {
      isMaterial,
      handle: (isMaterial ? animation.materials[target] : (animation.targets[target] ?? own)) ?? null,
    };
  };
  const rowOf = (i: number) => {
    const track = clip.tracks[i];
    const { isMaterial, handle } = targetOf(track);
    return (
      <>
        <span class="track-name">
          <span class="grow clip">
            {handle === null
              ? 'No target'
              : isMaterial
                ? resourceLabel(scene, { kind: 'material', handle })
                : labelOf(scene, handle)}
          </span>
          <span class="aside clip">{track.property.replace('material.', '')}</span>
        </span>
        <svg class="keys" viewBox={`0 0 ${KEY_PLACES} 2`} preserveAspectRatio="none" aria-hidden="true">
          <path d={keysOf(track, clip.duration)} />
        </svg>
      </>
    );
  };
  const choose = (i: number) => {
    const { isMaterial, handle } = targetOf(clip.tracks[i]);
    setChosen(i);
    if (handle !== null && isMaterial) resource.value = { kind: 'material', handle };
    else if (handle !== null && scene.has(handle)) selection.set([handle]);
  };
  return <ChoiceList label="Tracks" count={clip.tracks.length} chosen={chosen} row={rowOf} onChoose={choose} />;
}
