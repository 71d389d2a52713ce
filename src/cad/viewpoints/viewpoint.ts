import { affineFromMatrix } from '../../base/affine.ts';
import {
  checkArray,
  checkChoice,
  checkName,
  checkNumbers,
  checkObject,
  checkString,
  checkVec3,
} from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import { checkQuaternion } from '../../base/rotation.ts';
import type { Quat, Vec2, Vec3 } from '../../base/vectors.ts';
import { makeCamera } from '../../graph/components/camera.ts';
import { makeSection, type Section } from '../../scene/sections/section.ts';
import type { DisplayState } from '../display/state.ts';
import { checkAmount, checkExplodeOptions } from '../explode.ts';
import { checkIds } from '../shelf.ts';

/** A camera as JSON. It has no aspect, so it fits any viewport. */
export type ViewpointCamera = {
  /** In world space. */
  position: Vec3;
  /** In world space. */
  quaternion: Quat;
  /** Off the camera's axis, right and up, in widths and heights of the picture. */
  shift: Vec2;
  /** The depth of the near plane. */
  near: number;
  /** The depth of the far plane; null for none. */
  far: number | null;
} & (
  | {
      /** A perspective has `fovY`, and an orthographic camera `height`. */
      projection: 'perspective';
      /** In radians. */
      fovY: number;
    }
  | {
      projection: 'orthographic';
      /** Of the whole picture, in world units. */
      height: number;
    }
);

/** A section as JSON, with what it takes to make its node again. */
export type ViewpointSection = Section & {
  /** Of its node. */
  id: string;
  /** Of its node. */
  name: string;
  /** The node's world matrix. */
  matrix: number[];
};

/** A way of looking at a model, as JSON. Nodes are named by their persistent ids. */
export interface Viewpoint {
  /** Where it was seen from. */
  camera: ViewpointCamera;
  /** The point that orbit controls circle. */
  target: Vec3 | null;
  /** What is hidden, ghosted or isolated. */
  display: Omit<DisplayState, 'highlights'>;
  /** Those that are switched on. */
  sections: ViewpointSection[];
  /** `levels` is null for all. */
  explosion: { root: string | null; amount: number; levels: number | null; along: Vec3 | null } | null;
}

/** A deep copy. All but the camera may be left out. */
export function checkViewpoint(viewpoint: Viewpoint): Viewpoint {
  const { camera, target = null, display = {}, sections = [], explosion = null } = checkObject('viewpoint', viewpoint);
  const {
    rest = 'shown',
    shown = [],
    ghosted = [],
    hidden = [],
  }: Partial<DisplayState> = checkObject('display', display);
  const checked = checkArray('sections', sections).map(checkSection);
  if (new Set(checked.map(({ id }) => id)).size < checked.length)
    throw invalid('sections', 'of different ids', sections);
  return {
    camera: checkCamera(camera),
    target: target === null ? null : checkVec3('target', target),
    display: {
      rest: checkChoice('rest', rest, ['shown', 'ghosted', 'hidden']),
      shown: checkIds('shown', shown),
      ghosted: checkIds('ghosted', ghosted),
      hidden: checkIds('hidden', hidden),
    },
    sections: checked,
    explosion: explosion === null ? null : checkExplosion(checkObject('explosion', explosion)),
  };
}

function checkCamera(camera: ViewpointCamera): ViewpointCamera {
  const { position, quaternion, far } = checkObject('camera', camera);
  const { aspect: _, ...lens } = makeCamera({ ...camera, far: far ?? undefined });
  return {
    ...lens,
    position: checkVec3('position', position),
    quaternion: checkQuaternion('quaternion', quaternion),
    shift: [...lens.shift],
    far: lens.far === Infinity ? null : lens.far,
  };
}

function checkSection(section: ViewpointSection, i: number): ViewpointSection {
  const { id, name = '', matrix } = checkObject(`sections[${i}]`, section);
  affineFromMatrix(`sections[${i}].matrix`, matrix);
  return {
    ...makeSection(section),
    id: checkName(`sections[${i}].id`, id),
    name: checkString(`sections[${i}].name`, name),
    matrix: checkNumbers('matrix', matrix, 16),
  };
}

function checkExplosion(explosion: NonNullable<Viewpoint['explosion']>): Viewpoint['explosion'] {
  const { root = null, amount } = explosion;
  return {
    root: root === null ? null : checkString('root', root),
    amount: checkAmount(amount),
    ...checkExplodeOptions(explosion),
  };
}
