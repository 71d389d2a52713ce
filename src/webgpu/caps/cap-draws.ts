// Draws the caps of sections. What sections keep is convex, so nothing that is drawn can be in front of a cap that
// faces the camera. Caps therefore need no depth test, and those that overlap are simply painted in order of rank.
//
// The list holds rows of four words: the triangles' vertices, the outlines', and then four rows for each cap.
//   | x, y, z from the cap's origin | the cap's first word       |  a vertex
//   | cell of the origin            | slot                       |  a cap
//   | offset in the cell            | id for picking             |
//   | normal                        | whether its colour is final |
//   | r, g, b, a                                                 |

import { type Material, makeMaterial } from '../../graph/resources/material.ts';
import type { Cap } from '../../spatial/cuts.ts';
import type { CapList } from '../../view/cut-feed.ts';
import { cellOf } from '../camera/cells.ts';
import { BufferUsage } from '../device/flags.ts';
import { DrawBinder } from '../draws/draw-binder.ts';
import type { DrawState, Painter } from '../draws/draw-state.ts';
import { AttributeBit } from '../geometry/blocks.ts';
import type { GeometryPage } from '../geometry/geometry-page.ts';
import type { SceneDraws } from '../paths/scene-draws.ts';
import { MirroredBuffer } from '../tables/mirrored-buffer.ts';

const VERTEX_WORDS = 4;
const CAP_WORDS = 16;
/** Above every slot, and below the ids of rows. */
export const FIRST_CAP_ID = 2 ** 30;

/** Vertices that are drawn with one state. */
interface Run {
  readonly state: DrawState;
  readonly first: number;
  count: number;
  /** False for blended caps and outlines, and where the node does not. */
  readonly casts: boolean;
}

const states: DrawState[] = [];

/** A cap's colour is in the list, so a few white materials serve all. */
function stateOf({ isBlended, part }: Cap, isOutline: boolean): DrawState {
  const unlit = isOutline || (part.material?.value?.unlit ?? false);
  const blended = isBlended && !isOutline;
  const key = +unlit + +blended * 2 + +isOutline * 4;
  if (states[key]) return states[key];
  const material: Material = makeMaterial({
    name: 'cap',
    unlit,
    roughness: 1,
    alphaMode: blended ? 'blend' : 'opaque',
  });
  states[key] = {
    pass: blended ? 'blended' : 'opaque',
    material,
    materialHandle: null,
    topology: isOutline ? 'lines' : 'triangles',
    mirrored: false,
    billboard: false,
    hasRows: false,
    isCap: true,
    attributes: AttributeBit.POSITIONS | AttributeBit.NORMALS,
    label: isOutline ? 'outlines of caps' : 'caps',
  };
  return states[key];
}

/** The caps of one view's colour and shadow passes, or of its picking pass. */
export class CapDraws {
  caps: CapList = { entries: [], isWhole: true };
  states: readonly DrawState[] = [];
  /** Those of `states` that a shadow pass draws. */
  casters: Pick<CapDraws, 'states'> = { states: [] };
  private readonly scene: SceneDraws;
  private readonly picks: boolean;
  private readonly list: MirroredBuffer;
  private runs: Run[] = [];

  constructor(scene: SceneDraws, picks: boolean) {
    this.scene = scene;
    this.picks = picks;
    this.list = new MirroredBuffer(scene.supplies.gpu, 'caps', BufferUsage.STORAGE | BufferUsage.VERTEX);
  }

  /** Uploads the caps, unless they are those that it has. */
  set(list: CapList): this {
    if (list === this.caps) return this;
    const caps = list.entries;
    const shapeOf = ({ cap, pickable }: CapList['entries'][number], isOutline: boolean) =>
      this.picks && (isOutline || !pickable) ? [] : isOutline ? cap.edges : cap.triangles;
    const vertexCount =
      caps.reduce((sum, each) => sum + shapeOf(each, false).length + shapeOf(each, true).length, 0) / 3;
    const floats = this.allocate(vertexCount * VERTEX_WORDS + caps.length * CAP_WORDS);
    const words = new Int32Array(floats.buffer);
    const capAt = (index: number) => vertexCount * VERTEX_WORDS + index * CAP_WORDS;
    this.caps = list;
    this.runs = [];
    let vertex = 0;
    for (const isOutline of [false, true]) {
      for (const [index, each] of caps.entries()) {
        const shape = shapeOf(each, isOutline);
        const casts = each.castShadow && !each.cap.isBlended && !isOutline;
        if (shape.length > 0) this.extend(stateOf(each.cap, isOutline), casts, vertex, shape.length / 3);
        for (let at = 0; at < shape.length; at += 3, vertex++) {
          for (let axis = 0; axis < 3; axis++) floats[vertex * VERTEX_WORDS + axis] = shape[at + axis];
          words[vertex * VERTEX_WORDS + 3] = capAt(index);
        }
      }
    }
    for (const [index, { cap, slot }] of caps.entries()) {
      const at = capAt(index);
      for (let axis = 0; axis < 3; axis++) {
        floats[at + axis] = cellOf(cap.origin[axis]);
        floats[at + 4 + axis] = cap.origin[axis] - floats[at + axis];
        floats[at + 8 + axis] = cap.face.normal[axis];
      }
      words[at + 3] = slot;
      words[at + 7] = FIRST_CAP_ID + index;
      words[at + 11] = cap.face.capColor ? 1 : 0;
      floats.set(cap.color, at + 12);
    }
    this.list.set(words, words.length);
    const statesOf = (runs: Run[]) => [...new Set(runs.map(({ state }) => state))];
    this.states = statesOf(this.runs);
    this.casters = { states: statesOf(this.runs.filter(({ casts }) => casts)) };
    return this;
  }

  /** After all that a cap covers. */
  draw(pass: GPURenderPassEncoder, painter: Painter, castersOnly = false): void {
    const { buffer } = this.list;
    const { stats } = this.scene.supplies.gpu;
    const binder = new DrawBinder(this.scene, pass, painter);
    // The layout asks for a page and a vertex buffer, of which a cap reads neither.
    const page = this.list as object as GeometryPage;
    pass.setVertexBuffer(0, buffer);
    for (const { state, first, count, casts } of this.runs) {
      if ((castersOnly && !casts) || !binder.bind({ state, page }, buffer, null)) continue;
      pass.draw(count, 1, first);
      if (!painter.counted) continue;
      stats.drawCount++;
      if (state.topology === 'triangles') stats.triangleCount += count / 3;
    }
  }

  dispose(): void {
    this.list.dispose();
  }

  private allocate(words: number): Float32Array {
    this.scene.supplies.gpu.checkBinding('the caps', words * 4, 'give the section outline: false or cap: false');
    return new Float32Array(words);
  }

  private extend(state: DrawState, casts: boolean, first: number, count: number): void {
    const last = this.runs.at(-1);
    if (last?.state === state && last.casts === casts) last.count += count;
    else this.runs.push({ state, first, count, casts });
  }
}
