// What the passes and the draws agree on. A pass knows how things look; the draws know where their vertices are.

import type { MaterialHandle } from '../../base/handles.ts';
import type { Topology } from '../../graph/resources/geometry.ts';
import type { Material } from '../../graph/resources/material.ts';
import type { ColorPass } from '../../view/render-feed.ts';
import type { Formats } from '../device/formats.ts';

/** Of a point, a line or an edge that has a width: `quadCorner` of vertex.wgsl. */
export const QUAD_CORNERS = 6;

/** Vertices are read from storage. The one vertex buffer gives every vertex of a draw the same two words. */
export const CORNER_BUFFERS: GPUVertexBufferLayout[] = [
  { arrayStride: 0, attributes: [{ shaderLocation: 0, format: 'uint32x2', offset: 0 }] },
];

/** All that picks a draw's pipeline and material. Equal states are the same object. */
export interface DrawState {
  readonly pass: ColorPass;
  readonly material: Material;
  /** Null for the default material. */
  readonly materialHandle: MaterialHandle | null;
  readonly topology: Topology;
  readonly mirrored: boolean;
  readonly billboard: boolean;
  /** Whether it is of an instance set or a data layer. */
  readonly hasRows: boolean;
  /** Whether it is of the caps of sections, or of their outlines. */
  readonly isCap?: true;
  /** The `AttributeBit`s of what the geometries have. */
  readonly attributes: number;
  /** For a frame capture. */
  readonly label: string;
}

/** A pass's side of its draws. It gives values rather than commands, so that a render bundle can outlive a frame. */
export interface Painter {
  /** Of the pass's attachments. The same object for as long as they are the same. */
  readonly formats: Formats;
  /** Bind group 1. */
  readonly passGroup: GPUBindGroup;
  /** Whether the draws add to the frame's statistics. */
  readonly counted: boolean;
  /** Null leaves the state's draws out. */
  pipelineOf(state: DrawState): GPURenderPipeline | null;
  /** Bind group 2, if the pipeline has one. */
  materialOf(state: DrawState): GPUBindGroup | null;
}

/** The draws of one list, in the order in which a frame calls for them. Each `draw…` leaves the pass's state undefined. */
export interface DrawSet {
  /** Each state that may be drawn, once. */
  readonly states: readonly DrawState[];
  /** Whether `drawOpaque` leaves work for `cullOccluded` and `drawRevealed`. */
  readonly occludes: boolean;
  /** Once a frame, outside a render pass. */
  cull(encoder: GPUCommandEncoder): void;
  /** Opaque and masked. It may be called for any number of passes. */
  drawOpaque(pass: GPURenderPassEncoder, painter: Painter): void;
  /** Tests all that is in view against what `drawOpaque` left in `depth`, which is exactly the picture. */
  cullOccluded(encoder: GPUCommandEncoder, depth: GPUTexture): void;
  /** What has come into sight since the last frame. */
  drawRevealed(pass: GPURenderPassEncoder, painter: Painter): void;
  drawBlended(pass: GPURenderPassEncoder, painter: Painter): void;
}
