// The built-in environment: a grey room, lighter above, with four soft boxes. It is all but colourless, so that
// materials show their own colours. The levels bring a white surface that faces up to about 1, and leave each of
// the faces of a box with a shade of its own, from any side.
import { clamp } from '../../base/clamp.ts';
import { cross, dot, normalized, type Vec3 } from '../../base/vectors.ts';
import type { HdrImage } from './hdr.ts';

const WIDTH = 512;
const HEIGHT = 256;

const FLOOR = 0.22;
const HORIZON = 0.44;
const CEILING = 0.5;

/** Sizes are half the width and height at a distance of 1. */
const BOXES: readonly { towards: Vec3; size: [number, number]; light: Vec3 }[] = [
  { towards: [-0.3, 0.75, 0.7], size: [0.32, 0.22], light: [6.6, 6.4, 6] },
  { towards: [1, 0.25, 0.25], size: [0.14, 0.4], light: [1.7, 1.8, 1.95] },
  { towards: [0.2, 0.55, -1], size: [0.5, 0.1], light: [4, 4, 4] },
  { towards: [0.1, 1, -0.1], size: [0.2, 0.2], light: [1.5, 1.5, 1.5] },
];
/** The width of a box's soft edge: two texels of the cube map. */
const EDGE = 0.03;

function smoothStep(from: number, to: number, value: number): number {
  const t = clamp((value - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
}

export function drawStudio(): HdrImage {
  const boxes = BOXES.map(({ towards, size, light }) => {
    const axis = normalized(towards);
    const across = normalized(cross([0, 1, 0], axis));
    return { axis, across, up: cross(axis, across), size, light };
  });
  const pixels = new Float32Array(WIDTH * HEIGHT * 3);
  const ray = new Float64Array(3);
  for (let y = 0, at = 0; y < HEIGHT; y++) {
    const polar = ((y + 0.5) / HEIGHT) * Math.PI;
    ray[1] = Math.cos(polar);
    const room =
      FLOOR + (HORIZON - FLOOR) * smoothStep(-0.15, 0.02, ray[1]) + (CEILING - HORIZON) * Math.max(ray[1], 0);
    for (let x = 0; x < WIDTH; x++, at += 3) {
      const azimuth = ((x + 0.5) / WIDTH - 0.5) * 2 * Math.PI;
      ray[0] = Math.sin(polar) * Math.cos(azimuth);
      ray[2] = Math.sin(polar) * Math.sin(azimuth);
      pixels[at] = pixels[at + 1] = pixels[at + 2] = room;
      for (const { axis, across, up, size, light } of boxes) {
        const depth = dot(ray, axis);
        if (depth < 0.5) continue;
        const outside = Math.max(
          Math.abs(dot(ray, across)) / depth - size[0],
          Math.abs(dot(ray, up)) / depth - size[1],
        );
        const share = smoothStep(EDGE, -EDGE, outside);
        for (let channel = 0; channel < 3; channel++) pixels[at + channel] += share * light[channel];
      }
    }
  }
  return { width: WIDTH, height: HEIGHT, pixels };
}
