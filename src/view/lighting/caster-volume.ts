import type { Light } from '../../graph/components/light.ts';
import type { RigidPose } from '../../graph/world-space.ts';
import { MAX_PLANES } from '../../kernels/layout.ts';
import type { Planes } from '../../spatial/planes.ts';

/** Two planes whose weighted normals cancel to less than this share are opposite, and give no third. */
const OPPOSITE = 1e-9;

const slopes = /* @__PURE__ */ new Float64Array(MAX_PLANES);

/** The space from which a caster can throw the light's shadow. For a directional light it depends on the `receivers`. */
export function casterVolume(light: Light, pose: RigidPose, receivers: Planes, out: Planes): Planes {
  out.count = 0;
  if (light.type === 'directional') sweep(receivers, pose.frame[2], out);
  else if (light.type === 'spot') addPyramid(light, pose, out);
  else if (light.range < Infinity) addCube(light, pose, out);
  return out;
}

/** Four sides round the cone, and its base if it has a range. */
function addPyramid({ outerAngle, range }: Light, { position, frame }: RigidPose, out: Planes): void {
  const { values } = out;
  for (let plane = 0; plane < (range < Infinity ? 5 : 4); plane++) {
    const isBase = plane === 4;
    const along = isBase ? 1 : -Math.sin(outerAngle);
    const across = isBase ? 0 : Math.cos(outerAngle) * (plane % 2 === 0 ? 1 : -1);
    let offset = 0;
    for (let axis = 0; axis < 3; axis++) {
      values[plane * 4 + axis] = frame[2][axis] * along + frame[plane >> 1][axis] * across;
      offset += values[plane * 4 + axis] * position[axis];
    }
    values[plane * 4 + 3] = isBase ? range - offset : -offset;
    out.addWritten();
  }
}

function addCube({ range }: Light, { position }: RigidPose, out: Planes): void {
  for (let plane = 0; plane < 6; plane++) {
    const sign = plane < 3 ? 1 : -1;
    for (let axis = 0; axis < 3; axis++) out.values[plane * 4 + axis] = axis === plane % 3 ? sign : 0;
    out.values[plane * 4 + 3] = range - sign * position[plane % 3];
    out.addWritten();
  }
}

/**
 * All that a volume covers as it slides without end along `direction`, by Fourier–Motzkin elimination:
 * the planes that the slide never crosses stay, and each pairs with each of the others in a plane along the slide.
 */
function sweep({ count, values }: Planes, direction: ArrayLike<number>, out: Planes): void {
  for (let i = 0; i < count; i++) {
    slopes[i] = values[i * 4] * direction[0] + values[i * 4 + 1] * direction[1] + values[i * 4 + 2] * direction[2];
  }
  for (let kept = 0; kept < count; kept++) {
    if (slopes[kept] < 0) continue;
    for (let i = 0; i < 4; i++) out.values[out.count * 4 + i] = values[kept * 4 + i];
    out.addWritten();
    for (let crossed = 0; crossed < count && slopes[kept] > 0; crossed++) {
      if (slopes[crossed] >= 0) continue;
      let squared = 0;
      for (let i = 0; i < 4; i++) {
        const value = values[crossed * 4 + i] * slopes[kept] - values[kept * 4 + i] * slopes[crossed];
        out.values[out.count * 4 + i] = value;
        if (i < 3) squared += value * value;
      }
      if (Math.sqrt(squared) > OPPOSITE * (slopes[kept] - slopes[crossed])) out.addWritten();
    }
  }
}
