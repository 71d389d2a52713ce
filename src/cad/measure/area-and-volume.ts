import { type Affine, columnOf } from '../../base/affine.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { dot, length, subtract } from '../../base/vectors.ts';
import { stagesOf } from '../../scene/graph-of.ts';
import {
  type Copy,
  forEachCopy,
  forEachTriangle,
  type MeasureOptions,
  polygonFrom,
  shapesOf,
} from '../../scene/parts/copies.ts';
import { cutFace, fateOf } from '../../scene/parts/cuts.ts';
import { areaVector, Cones, type Polygon } from '../../scene/parts/polygons.ts';
import type { Subtrees } from '../../scene/parts/subtrees.ts';
import type { Scene } from '../../scene/scene.ts';
import { solidOf, volumeFactor, windingOf } from './solid.ts';

/** What `measureArea` gives, in square world units. */
export interface AreaMeasure {
  /** Of all the faces that are left, caps included. */
  area: number;
  /** Of the caps that sections put on closed parts. */
  capArea: number;
}

/** What `measureVolume` gives, in cubic world units. */
export interface VolumeMeasure {
  /** Null if any part is open. */
  volume: number | null;
  /** Of the closed parts alone. */
  closedVolume: number;
  /** The parts whose surface has a hole, or faces that wind against their neighbours. */
  open: Int32Array;
}

/** Axes whose squares differ by less than this share are of one length, but for rounding. */
const SIMILAR = 1e-12;

/** The surface of some parts or assemblies, as they are drawn, in square world units. */
export function measureArea(scene: Scene, nodes: Subtrees | null, options: MeasureOptions = {}): AreaMeasure {
  let [faces, capArea] = [0, 0];
  const add = (copy: Copy): void => {
    const factor = copy.blades.length > 0 ? null : copy.drawable.deformer ? 1 : areaFactor(copy.worldFromLocal);
    if (factor !== null) {
      faces += solidOf(copy).area * factor;
      return;
    }
    const left = integrate(copy);
    faces += left.area;
    capArea += left.capArea;
  };
  forEachCopy(stagesOf(scene), nodes, options, add);
  return { area: faces + capArea, capArea };
}

/** The sum of the volumes of some parts, as they are drawn, in cubic world units. Where two overlap, both count. */
export function measureVolume(scene: Scene, nodes: Subtrees | null, options: MeasureOptions = {}): VolumeMeasure {
  const open = new Set<NodeHandle>();
  let closedVolume = 0;
  const add = (copy: Copy): void => {
    const { closed, volume } = solidOf(copy);
    const left = copy.blades.length > 0 ? integrate(copy) : null;
    if (closed) closedVolume += left?.volume ?? volume * Math.abs(volumeFactor(copy));
    else if (left?.area !== 0) open.add(copy.node);
  };
  forEachCopy(stagesOf(scene), nodes, options, add);
  return { volume: open.size > 0 ? null : closedVolume, closedVolume, open: Int32Array.from(open) };
}

/** Triangle by triangle, in world space. The volume means nothing for an open mesh. */
function integrate(copy: Copy) {
  const { drawable, worldFromLocal, blades, box } = copy;
  const winding = windingOf(copy);
  const caps = blades.map(() => 0);
  const sums = new Cones(box);
  const add = (polygon: Polygon, cap: number): void => {
    const vector = areaVector(polygon);
    sums.volume += dot(vector, subtract(polygon[0], box)) / 3;
    if (cap < 0) sums.area += length(vector);
    else caps[cap] += dot(vector, blades[cap].normal);
  };
  forEachTriangle(shapesOf(drawable, worldFromLocal), (corners) => {
    const fate = fateOf(corners, blades);
    if (fate === 'whole') sums.add(corners);
    if (fate === 'cut') cutFace(polygonFrom(corners), blades, winding, add);
  });
  const capArea = caps.reduce((sum, cap, i) => sum + (blades[i].capped && winding !== 0 ? Math.abs(cap) : 0), 0);
  return { area: sums.area, capArea, volume: Math.abs(sums.volume) };
}

/** Null if the map stretches some faces more than others. */
function areaFactor(map: Affine): number | null {
  const [x, y, z] = [columnOf(map, 0), columnOf(map, 1), columnOf(map, 2)];
  const factor = dot(x, x);
  const stray = Math.max(
    Math.abs(dot(y, y) - factor),
    Math.abs(dot(z, z) - factor),
    Math.abs(dot(x, y)),
    Math.abs(dot(y, z)),
    Math.abs(dot(z, x)),
  );
  return stray <= SIMILAR * factor ? factor : null;
}
