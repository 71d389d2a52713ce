// What a camera must see of a model, by brute force. An index pads its boxes, so an answer may be MAYBE.

import { zerosThatCollapse } from './model.ts';
import { partsOf } from './model-library.ts';
import {
  AXES,
  centreOf,
  column,
  cornersOf,
  cross,
  determinant,
  distanceToBox,
  dot,
  largestAxis,
  mapBox,
  minus,
  norm,
  plus,
  radiusOf,
  rotate,
  times,
  transform,
  unit,
  unite,
} from './model-math.ts';

export const [NO, MAYBE, YES] = [0, 1, 2];
export const VIEWPORT = [800, 600];

export function randomCamera(random, near, reach) {
  const lens = random.chance(0.3)
    ? { projection: 'orthographic', height: random.between(1, 4) * reach, near: -reach, far: reach * 3 }
    : { fovY: random.between(0.5, 2), near: random.between(0.01, 2), far: random.pick([Infinity, reach * 4]) };
  const position = plus(near, random.vector(reach));
  const quaternion = random.quaternion();
  return {
    ...lens,
    quaternion,
    position: plus(position, rotate(quaternion, [0, 0, reach * 1.5])),
    aspect: random.between(0.7, 2),
    shift: random.chance(0.3) ? random.vector(0.6).slice(0, 2) : [0, 0],
  };
}

/** From the rows of the projection matrix (Gribb and Hartmann), relative to the camera's position. */
function planesOf({ projection, fovY, height, aspect, shift, near, quaternion }, far) {
  const ortho = projection === 'orthographic';
  const focal = ortho ? 2 / height : 1 / Math.tan(fovY / 2);
  const w = ortho ? [0, 0, 0, 1] : [0, 0, -1, 0];
  const x = [focal / aspect, 0, 0, 0].map((value, i) => value - 2 * shift[0] * w[i]);
  const y = [0, focal, 0, 0].map((value, i) => value - 2 * shift[1] * w[i]);
  const sides = [x, y].flatMap((row) => [1, -1].map((sign) => w.map((value, i) => value + sign * row[i])));
  const planes = [...sides, [0, 0, -1, -near], ...(far < Infinity ? [[0, 0, 1, far]] : [])];
  return planes.map((plane) => ({ normal: rotate(quaternion, unit(plane)), offset: plane[3] / norm(plane) }));
}

export class Sight {
  /** Set when a choice of proxy is too close to call. */
  undecided = false;

  constructor(model, camera, options) {
    Object.assign(this, { model, camera, options, planes: planesOf(camera, camera.far) });
    this.origin = Array.from(model.scene.stages.index.origin.array);
  }

  /** How much larger than `box` a box of floats around it may be. */
  slack(box) {
    return 1e-7 + 3e-6 * (norm(minus(centreOf(box), this.origin)) + radiusOf(box));
  }

  /** How far inside each plane the box reaches. */
  depths(box) {
    const corners = cornersOf(box).map((corner) => minus(corner, this.camera.position));
    return this.planes.map(({ normal, offset }) => Math.max(...corners.map((corner) => dot(normal, corner))) + offset);
  }

  inFrustum = (box) => {
    const depth = Math.min(...this.depths(box));
    return depth > 1e-7 ? YES : depth < -this.slack(box) ? NO : MAYBE;
  };

  pixelsPerUnit(distance) {
    const { projection, height, fovY, near } = this.camera;
    return VIEWPORT[1] / (projection === 'orthographic' ? height : 2 * Math.tan(fovY / 2) * Math.max(distance, near));
  }

  /** The diameter of the node's bounding sphere in pixels, and the coarsest level that is good enough. */
  measure({ now: { world } }, renderer, bias) {
    const box = this.model.localBox(renderer);
    const scale = largestAxis(world);
    const distance = norm(minus(transform(world, centreOf(box)), this.camera.position)) - radiusOf(box) * scale;
    const perUnit = this.pixelsPerUnit(distance) * scale;
    const level = renderer.mesh.levels.findLastIndex(({ error }) => error * perUnit * bias <= 1);
    return { pixels: perUnit * 2 * radiusOf(box), level };
  }

  admits({ now }, renderer, casters) {
    if (!renderer || now.hiddenBy || !this.model.localBox(renderer)) return false;
    if (now.zeros > 1 && now.zeros >= zerosThatCollapse(renderer)) return false;
    return (renderer.layers & this.options.layers) !== 0 && (renderer.castShadow || !casters);
  }

  /** Around all that is indexed under a node. A mesh with nothing to draw is a point there. */
  chunkBox(node) {
    const { now, renderer, chunk, children } = node;
    const pivot = { min: column(now.world, 3), max: column(now.world, 3) };
    const proxyBox = chunk?.proxy && this.model.localBox(chunk.proxy);
    const below = children.filter((child) => child.chunk?.attached !== false).map((child) => this.chunkBox(child));
    return unite([renderer && (now.box ?? pivot), proxyBox && mapBox(now.world, proxyBox), ...below]);
  }

  usesProxy(node, bias, casters) {
    const proxy = node.chunk?.proxy;
    if (!this.admits(node, proxy, casters) || !partsOf(proxy, 0).some(({ drawn }) => drawn)) return false;
    const box = this.chunkBox(node);
    const distance = distanceToBox(this.camera.position, box);
    const goodAt = (at) => proxy.error * this.pixelsPerUnit(at) * largestAxis(node.now.world) * bias <= 1;
    if (goodAt(distance + 1e-7) !== goodAt(distance - this.slack(box))) this.undecided = true;
    return goodAt(distance);
  }

  /** What a pass over a volume lists, by handle. `mirrored` is null where a flat matrix leaves it open. */
  gather(inVolume, casters) {
    const { lodBias, shadowLodBias, minPixelSize } = this.options;
    const bias = lodBias * (casters ? shadowLodBias : 1);
    const items = new Map();
    const add = (node, renderer, box) => {
      const sure = inVolume(box);
      if (sure === NO) return;
      const { pixels, level } = this.measure(node, renderer, bias);
      if (pixels < minPixelSize && pixels > 0) return;
      const volume = determinant(node.now.world);
      const mirrored = node.now.zeros > 0 || Math.abs(volume) < 1e-9 * node.now.size ** 3 ? null : volume < 0;
      const parts = partsOf(renderer, level).filter(({ drawn }) => drawn);
      items.set(node.handle, { node, renderer, sure, level, mirrored, parts });
    };
    const visit = (node) => {
      if (node.chunk?.attached === false) return;
      if (node.chunk && this.usesProxy(node, bias, casters)) return add(node, node.chunk.proxy, this.chunkBox(node));
      if (this.admits(node, node.renderer, casters)) add(node, node.renderer, node.now.box);
      node.children.forEach(visit);
    };
    this.model.top.children.forEach(visit);
    return items;
  }

  listsLight({ light, now }) {
    if (now.hiddenBy || now.detachedBy || (light.layers & this.options.layers) === 0) return NO;
    if (light.type === 'directional' || light.range === Infinity) return YES;
    const at = column(now.world, 3);
    const depthOf = (point) => Math.min(...this.depths({ min: point, max: point }));
    const depth = depthOf(at);
    if (light.type === 'point') return Math.abs(depth + light.range) < 1e-6 ? MAYBE : depth > -light.range ? YES : NO;
    if (depth < -light.range - 1e-6) return NO;
    if (now.zeros > 0) return depth > 1e-6 ? YES : MAYBE;
    // Directions within the cone, close enough together to find its reach to 2% of the range.
    const ahead = unit(times(column(now.world, 2), -1));
    const side = unit(cross(ahead, [1, 2, 3]));
    const cap = Array.from({ length: 9 * 40 }, (_, i) => {
      const [open, around] = [((i % 9) / 8) * light.outerAngle, (Math.floor(i / 9) / 20) * Math.PI];
      const outwards = plus(times(side, Math.cos(around)), times(cross(ahead, side), Math.sin(around)));
      return plus(times(ahead, Math.cos(open)), times(outwards, Math.sin(open)));
    });
    const depths = this.depths({ min: at, max: at }).map(
      (tip, i) => tip + light.range * Math.max(0, ...cap.map((ray) => dot(ray, this.planes[i].normal))),
    );
    if (Math.min(...depths) < -0.02 * light.range) return NO;
    const isInside = (ray) =>
      this.planes.every(
        ({ normal, offset }) =>
          dot(normal, minus(plus(at, times(ray, light.range)), this.camera.position)) + offset > 1e-6,
      );
    return depth > 1e-6 || cap.some(isInside) ? YES : MAYBE;
  }

  /** Tells of a box whether it can throw the light's shadow: surely if its centre can, and not if its sphere cannot. */
  castsFor({ light, now }) {
    const at = column(now.world, 3);
    const ahead = unit(times(column(now.world, 2), -1));
    const receivers = planesOf(this.camera, Math.min(this.camera.far, this.options.shadowDistance));
    const reaches = (centre, margin) => {
      if (light.type === 'directional') {
        let [enter, leave] = [0, Infinity];
        for (const { normal, offset } of receivers) {
          const crossing = -(dot(normal, minus(centre, this.camera.position)) + offset + margin) / dot(normal, ahead);
          if (dot(normal, ahead) > 0) enter = Math.max(enter, crossing);
          else leave = Math.min(leave, crossing);
        }
        return enter <= leave;
      }
      const offset = minus(centre, at);
      const reach = light.range + margin;
      if (light.type === 'point')
        return margin < 0 ? norm(offset) < reach : AXES.every((i) => Math.abs(offset[i]) < reach);
      const depth = dot(offset, ahead);
      const aside = norm(minus(offset, times(ahead, depth))) / (margin < 0 ? 1 : Math.SQRT2);
      return depth < reach && aside * Math.cos(light.outerAngle) < depth * Math.sin(light.outerAngle) + margin;
    };
    if (now.zeros > 0 && light.type !== 'point') return () => MAYBE;
    return (box) => {
      if (!reaches(centreOf(box), radiusOf(box) + this.slack(box))) return NO;
      return reaches(centreOf(box), -1e-6) ? YES : MAYBE;
    };
  }
}
