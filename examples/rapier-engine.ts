// Rapier as the physics engine of a scene. A proxy's `data` is { size }, the sides of a box in metres.
import RAPIER from '@dimforge/rapier3d-compat';
import type { BodyPose, PhysicsEngine } from 'helio-scene/game';

const translationOf = ({ position: [x, y, z] }: BodyPose) => ({ x, y, z });
const rotationOf = ({ quaternion: [x, y, z, w] }: BodyPose) => ({ x, y, z, w });

export function rapierEngine(world: RAPIER.World): PhysicsEngine<RAPIER.RigidBody> {
  return {
    createBody({ leader, data }, pose) {
      const kind = leader === 'body' ? RAPIER.RigidBodyDesc.dynamic() : RAPIER.RigidBodyDesc.kinematicPositionBased();
      const body = world.createRigidBody(kind.setTranslation(...pose.position).setRotation(rotationOf(pose)));
      const [x, y, z] = data.size as number[];
      world.createCollider(RAPIER.ColliderDesc.cuboid(x / 2, y / 2, z / 2), body);
      return body;
    },
    destroyBody: (body) => world.removeRigidBody(body),
    writePose(body, pose, jump) {
      if (jump) {
        body.setTranslation(translationOf(pose), true);
        body.setRotation(rotationOf(pose), true);
      } else {
        // Rapier works out the velocity, so the body pushes and carries what it touches.
        body.setNextKinematicTranslation(translationOf(pose));
        body.setNextKinematicRotation(rotationOf(pose));
      }
    },
    step(dt) {
      world.timestep = dt;
      world.step();
    },
    readPose(body) {
      const [at, turn] = [body.translation(), body.rotation()];
      return { position: [at.x, at.y, at.z], quaternion: [turn.x, turn.y, turn.z, turn.w] };
    },
  };
}
