import { addScaled, cross, dot, length, normalized, scaled, subtract, type Vec3 } from '../base/vectors.ts';
import type { PerspectiveOptions } from '../graph/components/camera.ts';
import type { Geometry } from '../graph/resources/geometry.ts';
import { forEachPlacement, tightBounds } from './measure.ts';
import type { OpenedFile } from './open-file.ts';

/** Across the picture's shorter side: a portrait lens, which distorts little. */
const FIELD_OF_VIEW = (35 * Math.PI) / 180;
/** The share of the picture that the scene's box may fill. */
const FILL = 0.92;
/** A scene thinner than this share of its second longest side is a sheet, and is seen nearly face on. */
const FLAT_RATIO = 0.05;

/** From the scene towards the eye. A glTF model's front faces +Z. */
const THREE_QUARTERS: Readonly<Vec3> = [0.45, 0.4, 1];
const FACING_SHEET: readonly Readonly<Vec3>[] = [
  [1, 0.15, 0.2],
  [0.15, 1, 0.6],
  [0.2, 0.15, 1],
];

/** A camera that shows the whole scene, as large as fits. */
export function frameScene(
  opened: OpenedFile,
  aspect: number,
  bounds = tightBounds(opened),
): PerspectiveOptions & { position: Vec3; target: Vec3 } {
  const { min, max } = bounds ?? { min: [0, 0, 0], max: [0, 0, 0] };
  const half = scaled(subtract(max, min), 0.5);
  const target = addScaled(min, half, 1);
  const radius = length(half) || 1;

  const back = chooseSide(opened, half);
  const right = normalized(cross([0, 1, 0], back));
  const up = cross(back, right);
  const tanY = Math.tan(FIELD_OF_VIEW / 2) / Math.min(aspect, 1);
  let distance = 1.1 * radius;
  for (let bits = 0; bits < 8; bits++) {
    const corner = half.map((size, axis) => (bits & (1 << axis) ? size : -size));
    const needed = Math.max(Math.abs(dot(corner, right)) / aspect, Math.abs(dot(corner, up))) / (tanY * FILL);
    distance = Math.max(distance, dot(corner, back) + needed);
  }
  return {
    position: addScaled(target, back, distance),
    target,
    fovY: 2 * Math.atan(tanY),
    aspect,
    near: (distance - radius) / 2,
    far: (distance + radius) * 2,
  };
}

function chooseSide(opened: OpenedFile, half: Vec3): Vec3 {
  const [thinnest, second] = [0, 1, 2].sort((a, b) => half[a] - half[b]);
  if (half[thinnest] >= FLAT_RATIO * half[second]) return normalized(THREE_QUARTERS);
  const side = normalized(FACING_SHEET[thinnest]);
  // From behind, a single-sided sheet is not drawn at all. A closed slab has no net area, and stays as it is.
  const { net, gross } = facingArea(opened, thinnest);
  if (net < -gross / 2) side[thinnest] *= -1;
  return side;
}

/** The area of the triangles as seen along a world axis: `net` counts those that face away as negative. */
function facingArea(opened: OpenedFile, axis: number): { net: number; gross: number } {
  const areas = new Map<Geometry, ReturnType<typeof localAreas>>();
  const total = { net: 0, gross: 0 };
  forEachPlacement(opened, (geometry, world) => {
    if (geometry.topology !== 'triangles') return;
    const local = areas.get(geometry) ?? localAreas(geometry);
    areas.set(geometry, local);
    const row = (i: number): Vec3 => [world[i % 3], world[4 + (i % 3)], world[8 + (i % 3)]];
    // Areas map by the cofactors. A mirrored node is drawn with its winding reversed.
    const cofactors = cross(row(axis + 1), row(axis + 2));
    total.net += dot(cofactors, local.net) * Math.sign(dot(cofactors, row(axis)));
    total.gross += dot(cofactors.map(Math.abs), local.gross);
  });
  return total;
}

function localAreas({ positions, indices, vertexCount }: Geometry): { net: Vec3; gross: Vec3 } {
  const vertex = (corner: number): Vec3 => {
    const at = (indices ? indices[corner] : corner) * 3;
    return [positions[at], positions[at + 1], positions[at + 2]];
  };
  let net: Vec3 = [0, 0, 0];
  let gross: Vec3 = [0, 0, 0];
  for (let corner = 0; corner < (indices?.length ?? vertexCount); corner += 3) {
    const first = vertex(corner);
    const area = cross(subtract(vertex(corner + 1), first), subtract(vertex(corner + 2), first));
    net = addScaled(net, area, 0.5);
    gross = addScaled(gross, area.map(Math.abs), 0.5);
  }
  return { net, gross };
}
