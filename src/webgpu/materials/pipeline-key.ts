// A pipeline's key holds all that tells it from another of the same program and attachments. Two whose keys differ
// only in detail draw the same shapes, so one can stand in while the other compiles.
//    23       22       21       20       19      18       17       16 ... 0
//  | probes | shadows | lights | finish | bumps | colour | normals |   state   |
//  |                         detail                               |

import { drawnSlot, type Material } from '../../graph/resources/material.ts';
import type { Formats } from '../device/formats.ts';
import { CORNER_BUFFERS, type DrawState } from '../draws/draw-state.ts';
import { AttributeBit } from '../geometry/blocks.ts';
import type { ProgramKind } from './compose-program.ts';

export type PassKind = 'color' | 'shadow' | 'picking' | 'ghost' | 'ghostDepth';

const SHADOW = 1 << 0;
const PICKING = 1 << 1;
const LINES = 1 << 2;
const POINTS = 1 << 3;
const MASKED = 1 << 4;
const BLENDED = 1 << 5;
const TWO_SIDED = 1 << 6;
const MIRRORED = 1 << 7;
const BILLBOARD = 1 << 8;
const UNLIT = 1 << 9;
/** A caster that needs no material: nothing moves its vertices or cuts its pixels. */
const BARE = 1 << 10;
const DEFORMED = 1 << 11;
const GHOST = 1 << 12;
/** Finds the nearest ghost at each pixel, and leaves the colour alone. */
const GHOST_DEPTH = 1 << 13;
/** Sections cut it. */
const SECTIONED = 1 << 14;
const SECTION_CAP = 1 << 15;
const ALPHA_BLENDED = 1 << 16;
export const STATE_BITS = (1 << 17) - 1;

const HAS_NORMALS = 1 << 17;
const COLOR_MAPPED = 1 << 18;
const NORMAL_MAPPED = 1 << 19;
const FINISH_MAPPED = 1 << 20;
const LIGHTS = 1 << 21;
const SHADOWS = 1 << 22;
const PROBES = 1 << 23;

const KIND_BITS = { color: 0, shadow: SHADOW, picking: PICKING, ghost: GHOST, ghostDepth: GHOST_DEPTH };

/** What a pass adds to the keys of its draws. */
export const Feature = { LIGHTS, SHADOWS, PROBES, TWO_SIDED, SECTIONED } as const;

/** In steps of the depth. Two pipelines need not round a vertex alike, and the nearest ghost must not hide itself. */
const GHOST_DEPTH_BIAS = -8;

const BEHIND: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' };
/** For colours that are multiplied by their alpha. */
export const OVER: GPUBlendState = { color: BEHIND, alpha: BEHIND };

export const isBare = (kind: PassKind, { alphaMode, shader }: Material, features: number): boolean =>
  kind === 'shadow' && alphaMode !== 'mask' && !shader && (features & SECTIONED) === 0;

export function pipelineKey(kind: PassKind, state: DrawState, ofPass: number): number {
  // A cap is cut to shape already, and nothing is left on its side of the plane to shadow it.
  const features = state.isCap ? (ofPass & ~(SECTIONED | SHADOWS)) | SECTION_CAP : ofPass;
  const { material, topology, pass } = state;
  const shape =
    KIND_BITS[kind] |
    (features & (SECTIONED | SECTION_CAP)) |
    (topology === 'lines' ? LINES : topology === 'points' ? POINTS : 0) |
    (material.doubleSided ? TWO_SIDED : features & TWO_SIDED) |
    (state.mirrored ? MIRRORED : 0) |
    (state.billboard ? BILLBOARD : 0) |
    (state.attributes & AttributeBit.DEFORMATION ? DEFORMED : 0);
  if (isBare(kind, material, features)) return shape | BARE;

  const lit = kind === 'color' && !material.unlit;
  const blend = material.alphaMode === 'blend' ? BLENDED | ALPHA_BLENDED : pass === 'blended' ? BLENDED : 0;
  const cut = (material.alphaMode === 'mask' ? MASKED : 0) | (kind === 'color' ? blend : 0);
  const colored = material.baseColorTexture && (kind === 'color' || cut || material.shader) ? COLOR_MAPPED : 0;
  const base = shape | cut | colored | (lit ? features : UNLIT);
  if (!lit && !material.shader && kind !== 'ghost') return base;
  return (
    base |
    (state.attributes & AttributeBit.NORMALS ? HAS_NORMALS : 0) |
    (material.normalTexture && topology === 'triangles' ? NORMAL_MAPPED : 0) |
    (drawnSlot(material, 'metallicRoughnessTexture') || material.occlusionTexture || material.emissiveTexture
      ? FINISH_MAPPED
      : 0)
  );
}

export interface PipelineLayouts extends ProgramKind {
  readonly color: GPUPipelineLayout;
  readonly unlitPass: GPUPipelineLayout;
  readonly bare: GPUPipelineLayout;
}

export function describePipeline(
  key: number,
  module: GPUShaderModule,
  layouts: PipelineLayouts,
  formats: Formats,
): GPURenderPipelineDescriptor {
  const has = (bits: number) => (key & bits ? 1 : 0);
  const flags = {
    MASKED,
    ALPHA_BLENDED,
    MIRRORED,
    BILLBOARD,
    DEFORMED,
    UNLIT,
    HAS_NORMALS,
    COLOR_MAPPED,
    NORMAL_MAPPED,
    FINISH_MAPPED,
    SECTIONED,
    SECTION_CAP,
  };
  const named = Object.entries({ ...flags, LIGHTS, SHADOWS, PROBES }).map(([name, bit]) => [name, has(bit)] as const);
  const byRow = layouts.forRows ? has(SECTIONED) * has(POINTS) : 0;
  const cutting = { SECTIONED: has(SECTIONED) - byRow, SECTIONED_BY_ROW: byRow };
  const constants = { ...Object.fromEntries(named), ...cutting, TRIANGLES: 1 - has(LINES | POINTS) };
  const kind = has(SHADOW) ? 'shadow' : has(PICKING) ? 'picking' : has(GHOST | GHOST_DEPTH) ? 'ghost' : 'colour';
  const quads = layouts.forRows && has(LINES | POINTS);
  const blend = has(BLENDED | GHOST) ? OVER : undefined;
  const writeMask = has(GHOST_DEPTH) ? 0 : undefined;
  const targets = [...formats.colorFormats].map((format) => format && { format, blend, writeMask });
  const bySample = has(SECTIONED) && !has(LINES | POINTS) && formats.sampleCount === 4;
  const painter = has(GHOST) ? 'paintGhost' : bySample ? 'paintSamples' : 'paint';
  const entryPoint = has(SHADOW | GHOST_DEPTH) ? 'cutCaster' : has(PICKING) ? 'identify' : painter;
  return {
    label: `${module.label}: ${[kind, ...named.flatMap(([name, on]) => (on ? name.toLowerCase() : []))].join(', ')}`,
    layout: has(BARE) ? layouts.bare : has(SHADOW | PICKING) ? layouts.unlitPass : layouts.color,
    vertex: { module, entryPoint: has(BARE) ? 'placeCaster' : 'place', constants, buffers: CORNER_BUFFERS },
    fragment: has(BARE) ? undefined : { module, entryPoint, constants, targets },
    primitive: {
      topology: quads || !has(LINES | POINTS) ? 'triangle-list' : has(LINES) ? 'line-list' : 'point-list',
      frontFace: has(MIRRORED) ? 'cw' : 'ccw',
      cullMode: quads || has(TWO_SIDED) ? 'none' : 'back',
    },
    depthStencil: {
      format: formats.depthStencilFormat as GPUTextureFormat,
      depthCompare: has(SECTION_CAP) && !has(SHADOW) ? 'always' : 'greater-equal',
      depthWriteEnabled: !has(BLENDED | GHOST) && !(has(SECTION_CAP) && has(LINES)),
      depthBias: has(GHOST_DEPTH) && (quads || !has(LINES | POINTS)) ? GHOST_DEPTH_BIAS : 0,
      // Away from the light by a texel's worth of slope, for the facets of a surface whose normals are smooth.
      depthBiasSlopeScale: has(SHADOW) && !has(LINES | POINTS) ? -1 : 0,
    },
    multisample: { count: formats.sampleCount },
  };
}
