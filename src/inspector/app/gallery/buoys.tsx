import { useLayoutEffect, useState } from 'preact/hooks';
import { BUOYS_CAMERA, BUOYS_LOOK, buildBuoys, DAYS } from '../../../../examples/buoys.ts';
import { useInspector } from '../../state/context.ts';
import { Checkbox } from '../../ui/fields.tsx';
import type { Shown } from './exhibits.ts';

const FIRST_DAY = 40;
const FLEETS = [0, 1, 2];

export function showBuoys(): Shown {
  const { scene, show } = buildBuoys();
  const view = scene.createView();
  view.setCamera({ ...BUOYS_CAMERA, fovY: 0.72 });
  show(FIRST_DAY, FLEETS);

  function Controls() {
    const { notices } = useInspector();
    const [day, setDay] = useState(FIRST_DAY);
    const [fleets, setFleets] = useState(FLEETS);
    useLayoutEffect(() => {
      try {
        show(day, fleets);
      } catch (error) {
        // The user has deleted a layer.
        notices.error(error);
      }
    }, [day, fleets]);
    return (
      <>
        <label class="day">
          <span>Day {day}</span>
          <input
            type="range"
            max={DAYS - 1}
            value={day}
            onInput={(event) => setDay(event.currentTarget.valueAsNumber)}
          />
        </label>
        {FLEETS.map((fleet) => (
          <Checkbox
            captioned
            label={`Fleet ${'ABC'[fleet]}`}
            value={fleets.includes(fleet)}
            onChange={(on) => setFleets(on ? [...fleets, fleet] : fleets.filter((each) => each !== fleet))}
          />
        ))}
      </>
    );
  }
  return { scene, view, look: BUOYS_LOOK, start: { target: BUOYS_CAMERA.target }, Controls };
}
