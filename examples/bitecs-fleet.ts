// A fleet that lives in bitECS, and is drawn from a scene. Each ship has a turret; only the patrols move.
import { addComponent, addEntity, createRelation, createWorld, getRelationTargets, query } from 'bitecs';
import { boxGeometry, Scene } from 'helio-scene';
import { createEntityMirror } from 'helio-scene/ecs';

const CAPACITY = 4096;
const floats = (fill = 0) => new Float32Array(CAPACITY).fill(fill);

export function buildFleet(ships: number, patrols: number) {
  const world = createWorld();
  const Position = { x: floats(), y: floats(), z: floats() };
  const Velocity = { x: floats(), z: floats() };
  const Shape = { mesh: new Int32Array(CAPACITY) };
  const WorldMatrix = new Float64Array(CAPACITY * 16);
  const ChildOf = createRelation({ exclusive: true, autoRemoveSubject: true });

  const scene = new Scene();
  const mirror = createEntityMirror(scene, {
    position: [Position.x, Position.y, Position.z],
    parent: (entity) => getRelationTargets(world, entity, ChildOf)[0],
    mesh: Shape.mesh,
    world: WorldMatrix,
  });
  const mesh = scene.meshes.create({ primitives: [{ geometry: scene.geometries.create(boxGeometry()) }] });

  function spawn(x: number, y: number, z: number): number {
    const entity = addEntity(world);
    addComponent(world, entity, Position);
    [Position.x[entity], Position.y[entity], Position.z[entity]] = [x, y, z];
    Shape.mesh[entity] = mesh;
    return entity;
  }

  const fleet = Array.from({ length: ships }, (_, i) => {
    const [ship, turret] = [spawn(i * 4, 0, 0), spawn(0, 1, 0)];
    addComponent(world, turret, ChildOf(ship));
    if (i < patrols) {
      addComponent(world, ship, Velocity);
      [Velocity.x[ship], Velocity.z[ship]] = [0, -2];
    }
    return { ship, turret };
  });

  function frame(dt: number) {
    for (const entity of query(world, [Position, Velocity])) {
      Position.x[entity] += Velocity.x[entity] * dt;
      Position.z[entity] += Velocity.z[entity] * dt;
    }
    const copied = mirror.sync(query(world, [Position]));
    const { transformsUpdated } = scene.update(dt);
    return { ...copied, transformsUpdated, written: mirror.writeWorlds().length };
  }
  return { world, WorldMatrix, scene, mirror, fleet, frame };
}
