import { addScaled, dot, length, scaled, type Vec3 } from '../base/vectors.ts';
import type { Light } from '../graph/components/light.ts';
import type { RigidPose } from '../graph/world-space.ts';
import type { Planes } from '../spatial/planes.ts';

/** Two planes whose weighted normals cancel to less than this share are opposite, and give no third. */
const OPPOSITE = 1e-9;

/** The space from which a caster can throw the light's shadow. For a directional light it depends on the `receivers`. */
export function casterVolume(light: Light, { position, frame }: RigidPose, receivers: Planes, out: Planes): Planes {
  const [right, up, back] = frame;
  const addThroughLight = (normal: Vec3, reach: number): void => out.add(...normal, reach - dot(normal, position));
  out.count = 0;
  if (light.type === 'directional') {
    sweep(receivers, back, out);
  } else if (light.type === 'spot') {
    const inwards = scaled(back, -Math.sin(light.outerAngle));
    const cosine = Math.cos(light.outerAngle);
    for (const side of [right, up]) {
      addThroughLight(addScaled(inwards, side, cosine), 0);
      addThroughLight(addScaled(inwards, side, -cosine), 0);
    }
    if (light.range < Infinity) addThroughLight(back, light.range);
  } else if (light.range < Infinity) {
    for (let axis = 0; axis < 6; axis++) {
      const sign = axis < 3 ? 1 : -1;
      addThroughLight(scaled([+(axis % 3 === 0), +(axis % 3 === 1), +(axis % 3 === 2)], sign), light.range);
    }
  }
  return out;
}

/**
 * All that a volume covers as it slides without end along `direction`, by Fourier–Motzkin elimination:
 * the planes that the slide never crosses stay, and each pairs with each of the others in a plane along the slide.
 */
function sweep({ count, values }: Planes, direction: Vec3, out: Planes): void {
  const planes = Array.from({ length: count }, (_, i) => values.subarray(i * 4, i * 4 + 4));
  for (const kept of planes) {
    const keptSlope = dot(kept, direction);
    if (keptSlope < 0) continue;
    out.add(kept[0], kept[1], kept[2], kept[3]);
    for (const crossed of planes) {
      const crossedSlope = -dot(crossed, direction);
      if (crossedSlope <= 0 || keptSlope === 0) continue;
      const normal = addScaled(scaled(kept, crossedSlope), crossed, keptSlope);
      if (length(normal) <= OPPOSITE * (crossedSlope + keptSlope)) continue;
      out.add(...normal, kept[3] * crossedSlope + crossed[3] * keptSlope);
    }
  }
}
