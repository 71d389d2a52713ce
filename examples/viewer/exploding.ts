import { explode, getExplosion } from 'helio-scene/cad';
import { byId } from './dom.ts';
import type { Viewer } from './viewer.ts';

export function addExploding(viewer: Viewer): void {
  const [amount, levels, along] = [byId('explode'), byId('levels'), byId('along')];
  const apply = (): void => {
    const options = { levels: Number(levels.value), along: along.value ? along.value.split(',').map(Number) : null };
    viewer.edit('Explode', (scene) => explode(scene, null, amount.valueAsNumber, options), true);
  };
  amount.oninput = levels.onchange = along.onchange = apply;

  viewer.on('change', () => {
    const explosion = getExplosion(viewer.scene);
    amount.valueAsNumber = explosion?.amount ?? 0;
    if (!explosion) return;
    levels.value = String(explosion.levels);
    along.value = explosion.along?.join() ?? '';
  });
}
