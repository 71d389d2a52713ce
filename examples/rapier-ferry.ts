// A ferry that a script sails, modelled in centimetres. Its deck leads its body; a crate follows its own.
import RAPIER from '@dimforge/rapier3d-compat';
import { boxGeometry, Scene } from 'helio-scene';
import { physicsProxiesOf, scriptsOf } from 'helio-scene/game';
import { rapierEngine } from './rapier-engine.ts';

export async function buildFerry() {
  await RAPIER.init();
  const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  const scene = new Scene();
  physicsProxiesOf(scene).connect(rapierEngine(world));
  const mesh = scene.meshes.create({ primitives: [{ geometry: scene.geometries.create(boxGeometry()) }] });

  const ferry = scene.createNode({ name: 'Ferry', scale: [0.01, 0.01, 0.01] });
  scriptsOf(scene).define('sail', {
    update({ node }, dt) {
      const [x, y, z] = scene.getPosition(node);
      scene.setPosition(node, [x + dt, y, z]);
    },
  });
  scriptsOf(scene).set(ferry, { run: 'sail' });

  const deck = scene.createNode({ name: 'Deck', parent: ferry, mesh, position: [0, -50, 0], scale: [800, 100, 400] });
  physicsProxiesOf(scene).set(deck, { leader: 'node', data: { size: [8, 1, 4] } });
  const crate = scene.createNode({ name: 'Crate', parent: ferry, mesh, position: [0, 200, 0], scale: [100, 100, 100] });
  physicsProxiesOf(scene).set(crate, { leader: 'body', data: { size: [1, 1, 1] } });
  return { scene, world, ferry, deck, crate };
}
