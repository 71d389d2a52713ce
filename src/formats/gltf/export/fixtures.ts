import type { NodeHandle } from '../../../base/handles.ts';
import type { Camera } from '../../../graph/components/camera.ts';
import type { Light } from '../../../graph/components/light.ts';
import { LIGHTS_EXTENSION } from '../lights.ts';
import { type Def, type Draft, unless } from './draft.ts';
import type { Nodes } from './nodes.ts';
import type { Subject } from './subject.ts';

/** A camera or a light, and its place in the file's list. */
export interface Fixture<Value> {
  readonly index: number;
  readonly def: Def;
  readonly value: Value;
}

type Warn = (message: string) => void;

const ALL_LAYERS = 2 ** 32 - 1;
/** glTF wants a spot's inner cone strictly inside the outer one, also once both are floats. */
const INNER_SHARE = 1 - 1e-6;

/** Cameras and lights. Each node has its own, since each may be animated by itself. */
export class Fixtures {
  /** By the index of the subject's node. */
  readonly cameras = new Map<number, Fixture<Camera>>();
  readonly lights = new Map<number, Fixture<Light>>();

  constructor(draft: Draft, subject: Subject, nodes: Nodes, firstCamera: NodeHandle | null) {
    const warnAt = (node: number) => (message: string) => draft.warn(subject.placeOf(node), message);
    const isFirst = ([node]: [number, Camera]) => +(subject.fragment.nodes[node] === firstCamera);
    for (const [node, value] of [...subject.componentsOf<Camera>('helio.camera')].sort(
      (a, b) => isFirst(b) - isFirst(a),
    )) {
      const def = cameraDef(value, warnAt(node));
      const index = draft.lists.cameras.push(def) - 1;
      nodes.defOf(node).camera = index;
      this.cameras.set(node, { index, def, value });
    }

    const lights: Def[] = [];
    for (const [node, value] of subject.componentsOf<Light>('helio.light')) {
      const def = lightDef(value, warnAt(node));
      const index = lights.push(def) - 1;
      draft.extend(nodes.defOf(node), LIGHTS_EXTENSION).light = index;
      this.lights.set(node, { index, def, value });
    }
    if (lights.length > 0) draft.extend(draft.root, LIGHTS_EXTENSION).lights = lights;
  }
}

function cameraDef(camera: Camera, warn: Warn): Def {
  const { near, far, aspect, shift } = camera;
  if (shift.some((part) => part !== 0)) warn("a camera's shift is left out");
  if (camera.projection === 'perspective') {
    const perspective = {
      yfov: camera.fovY,
      znear: near,
      zfar: unless(Infinity, far),
      aspectRatio: aspect ?? undefined,
    };
    return { type: 'perspective', perspective };
  }
  if (near < 0) warn('an orthographic camera sees nothing behind itself in glTF, so its near plane is moved to 0');
  const ymag = camera.height / 2;
  const znear = Math.max(near, 0);
  const zfar = far > znear ? far : far - near;
  return { type: 'orthographic', orthographic: { xmag: ymag * (aspect ?? 1), ymag, znear, zfar } };
}

function lightDef(
  { type, color, intensity, range, innerAngle, outerAngle, castShadow, layers }: Light,
  warn: Warn,
): Def {
  if (castShadow || layers !== ALL_LAYERS) warn("a light's castShadow and layers are left out");
  const peak = Math.max(1, ...color);
  const outerConeAngle = Math.min(outerAngle, Math.PI / 2);
  return {
    type,
    color: unless(
      [1, 1, 1],
      color.map((channel) => channel / peak),
    ),
    intensity: intensity * peak,
    range: type === 'directional' ? undefined : unless(Infinity, range),
    spot:
      type === 'spot'
        ? { innerConeAngle: Math.min(innerAngle, outerConeAngle * INNER_SHARE), outerConeAngle }
        : undefined,
  };
}
