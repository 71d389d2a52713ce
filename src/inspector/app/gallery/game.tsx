import Gamepad from '@lucide/icons/icons/gamepad-2';
import { signal } from '@preact/signals';
import { useLayoutEffect, useState } from 'preact/hooks';
import { createGame, GOAL, inputOf, LONGEST_STEP } from '../../../../examples/beacons.ts';
import { useFrame, useInspector } from '../../state/context.ts';
import { Button } from '../../ui/button.tsx';
import { viewportOf } from '../../viewport/settings.ts';
import type { Shown } from './exhibits.ts';

const GAME_KEYS = /^(Key[WASD]|Arrow|Space)/;

/** The meadow streams around the inspector's camera. During play, the game has the camera and its keys. */
export function showGame(): Shown {
  const { scene, view, knight, play, settle } = createGame();
  const keys = new Set<string>();
  const beacons = signal(0);
  play(inputOf(keys), 0);

  function Controls() {
    const state = useInspector();
    const [playing, setPlaying] = useState(false);
    useFrame('input', (seconds) => {
      if (playing && !scene.has(knight)) setPlaying(false);
      else if (playing) play(inputOf(keys), Math.min(seconds, LONGEST_STEP));
    });
    useLayoutEffect(() => {
      if (!playing) return;
      const { steering } = viewportOf(state);
      steering.value = false;
      const listening = new AbortController();
      const options = { capture: true, signal: listening.signal };
      const onKey = (event: KeyboardEvent) => {
        const isTyping = (event.composedPath()[0] as Element).matches('input, textarea, select, dialog *');
        if (event.type === 'keyup') keys.delete(event.code);
        if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
        if (event.code === 'Escape') setPlaying(false);
        else if (!GAME_KEYS.test(event.code)) return;
        else if (event.type === 'keydown') keys.add(event.code);
        event.preventDefault();
        event.stopPropagation();
      };
      addEventListener('keydown', onKey, options);
      addEventListener('keyup', onKey, options);
      addEventListener('blur', () => keys.clear(), { signal: listening.signal });
      return () => {
        listening.abort();
        keys.clear();
        steering.value = true;
        if (scene.has(knight)) play(inputOf(keys), 0);
      };
    }, [playing, state]);
    return (
      <>
        <Button look="primary" icon={Gamepad} label={playing ? 'Stop' : 'Play'} onClick={() => setPlaying(!playing)} />
        <strong role="status">{beacons.value < GOAL ? `${beacons.value} of ${GOAL} beacons` : 'You have won'}</strong>
        {playing && <span class="muted">Arrows or WASD run, Space strikes, Esc stops</span>}
      </>
    );
  }

  return {
    scene,
    view,
    start: { target: scene.getWorldPosition(knight) },
    step() {
      beacons.value = settle().beacons;
    },
    Controls,
  };
}
