import { DoubleSide, type Material, MeshBasicMaterial, MeshMatcapMaterial } from 'three';
import { PLAIN_TRAITS } from '../sources.ts';
import type { Surface } from './surfaces.ts';

/** After every group and object that a user is likely to have ordered. */
const LAST = 1e9;
const GHOST_TRAITS = { ...PLAIN_TRAITS, receiveShadow: false };
const OPACITY = 0.2;

/** Ghosts are drawn twice: for their depth, and then for the colour of the nearest. One layer needs no sorting. */
export class Ghosts {
  private readonly depth: Material;
  private readonly shaded: Material;
  private readonly flat: Material;

  constructor() {
    const common = { transparent: true, side: DoubleSide, forceSinglePass: true };
    // Two programs need not round a vertex alike, and the nearest ghost must not hide itself.
    const behind = { polygonOffset: true, polygonOffsetUnits: 8 };
    const pale = { ...common, opacity: OPACITY, depthWrite: false };
    this.depth = new MeshBasicMaterial({ ...common, ...behind, colorWrite: false });
    // With no image, this material shades a shape by which way it faces, and needs no light.
    this.shaded = new MeshMatcapMaterial({ ...pale, flatShading: true });
    this.flat = new MeshBasicMaterial({ ...pale, color: 0xbbbbbb });
  }

  of(surface: Surface): Surface[] {
    const ghost = { ...surface, traits: GHOST_TRAITS, castShadow: false, isCoat: true, renderOrder: LAST + 1 };
    if (surface.kind !== 'Mesh') return [{ ...ghost, material: this.flat }];
    return [
      { ...ghost, material: this.depth, renderOrder: LAST },
      { ...ghost, material: this.shaded },
    ];
  }

  dispose(): void {
    for (const material of [this.depth, this.shaded, this.flat]) material.dispose();
  }
}
