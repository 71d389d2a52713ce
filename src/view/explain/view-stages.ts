// The stages from visibility to the draw.
import { unreadyResource } from '../../graph/drawable.ts';
import type { Resource } from '../../graph/resources/resource.ts';
import { switchesOf } from '../../graph/visibility.ts';
import { DISABLED, HIDDEN } from '../../kernels/layout.ts';
import { Planes } from '../../spatial/planes.ts';
import type { Culler } from '../culler.ts';
import { Apparent } from '../detail.ts';
import { PLANE_NAMES, Viewpoint } from '../viewpoint.ts';
import { describeDraw, placeOfDraw } from './draw-place.ts';
import { rounded, type Stop } from './explanation.ts';
import { blame, nearestWith, type StageCheck, type Subject, stopForResource } from './scene-stages.ts';

const CHANGED: Stop = {
  reason: 'changed-since-cull',
  message: 'nothing stops it now, but the last cull did not queue it; call view.cull()',
};

export const currentEye = (culler: Culler): Viewpoint => culler.rig.read(new Viewpoint());

const mask = (layers: number): string => `0x${layers.toString(16)}`;

/** The plane that an index entry is furthest outside of. The distance is negative if it is outside of none. */
export function furthestOutside(culler: Culler, entry: number) {
  const frustum = currentEye(culler).frustum(new Planes());
  const box = culler.workshop.index.worldBox(entry, new Float64Array(6));
  const distances = Array.from({ length: frustum.count }, (_, plane) => -frustum.boxDepth(plane, box));
  const distance = Math.max(...distances);
  return { plane: PLANE_NAMES[distances.indexOf(distance)], distance };
}

/** Such as "2 outside the left plane of the frustum", for an index entry. It goes into the evidence too. */
export function describeOutside({ culler, evidence }: Subject, entry: number): string {
  const { plane, distance } = furthestOutside(culler, entry);
  evidence.plane = plane;
  evidence.distance = Math.max(distance, 0);
  return `${rounded(evidence.distance)} outside the ${plane} plane of the frustum`;
}

export const checkVisibility: StageCheck = (subject) => {
  const { culler, graph, node, row, drawable, evidence, isProxy } = subject;
  const { settings, workshop } = culler;
  const hidden = nearestWith(graph, row, HIDDEN);
  if (hidden !== 0) {
    const culprit = blame(subject, hidden);
    const state = switchesOf(graph, hidden) & DISABLED ? 'disabled' : 'hidden';
    if (hidden === row) return { reason: state, message: `it is ${state}` };
    return { reason: `ancestor-${state}`, message: `its ancestor ${culprit} is ${state}` };
  }
  if (workshop.display?.modeOf(row) === 'hidden') return workshop.display.explain(subject);
  if (!culler.color.list.admits(drawable, settings)) {
    evidence.layers = { node: drawable.renderer.layers, view: settings.layers };
    const message = `its layers, ${mask(evidence.layers.node)}, are none of the view's, ${mask(settings.layers)}`;
    return { reason: 'layer-mismatch', message };
  }
  const cut = workshop.cuts?.explain(subject);
  if (cut) return cut;
  if (culler.rig.isBroken)
    return { reason: 'no-camera', message: "the view's camera node, or its camera, was destroyed" };

  const eye = currentEye(culler);
  evidence.pixels = new Apparent().measure(eye, graph.worlds.values.array, row, drawable).diameter;
  const inView = `in the frustum, ${rounded(evidence.pixels)} pixels across`;
  const listed = subject.pass?.lists(node);
  if (listed && !culler.isStale) return inView;

  const ofChunk = workshop.chunks?.explainVisibility(subject);
  if (ofChunk) return ofChunk;
  const entry = isProxy ? workshop.index.regions.of(node).entry : workshop.index.entries.array[row];
  const outside = (): Stop => ({ reason: 'outside-frustum', message: `it is ${describeOutside(subject, entry)}` });
  if (furthestOutside(culler, entry).distance > 0) return outside();
  if (evidence.pixels < settings.minPixelSize && evidence.pixels > 0) {
    const message = `it is ${rounded(evidence.pixels)} pixels across, under the view's minPixelSize of ${settings.minPixelSize}`;
    return { reason: 'too-small', message };
  }
  if (listed) return inView;
  // A fresh cull that left the node out found it outside by less than a float's rounding.
  if (!culler.isStale) return outside();
  return isStoppedLater(subject) ? inView : CHANGED;
};

/** Whether a new cull would list the node and still not draw it, so that "cull again" would be bad advice. */
function isStoppedLater(subject: Subject): boolean {
  const trial = { ...subject, evidence: {} };
  return [checkLod, checkQueue].some((check) => {
    const result = check(trial);
    return typeof result !== 'string' && result !== CHANGED;
  });
}

const partsOfLevel = ({ drawable, evidence }: Subject) => [drawable, ...drawable.levels][evidence.lod ?? 0].parts;

export const checkLod: StageCheck = (subject) => {
  const { culler, graph, node, row, drawable, evidence } = subject;
  const replaced = culler.workshop.chunks?.explainLod(subject);
  if (replaced) return replaced;
  const { levels } = drawable;
  const { pixelsPerUnit } = new Apparent().measure(currentEye(culler), graph.worlds.values.array, row, drawable);
  evidence.lod = (subject.pass ?? culler.color).list.levels.peek(node, levels, { pixelsPerUnit });
  if (levels.length === 0) return 'its mesh has one level';
  const error = evidence.lod === 0 ? 0 : levels[evidence.lod - 1].error * pixelsPerUnit;
  const level = `level ${evidence.lod} of 0 to ${levels.length}, with an error of ${rounded(error)} pixels`;
  if (partsOfLevel(subject).some(({ geometry }) => geometry.value?.bounds !== null)) return level;
  return { reason: 'lod-empty', message: `it is at ${level}, and that level draws nothing` };
};

export const checkQueue: StageCheck = (subject) => {
  const { culler, graph, row, evidence } = subject;
  const parts = partsOfLevel(subject).filter(({ geometry }) => geometry.value?.bounds !== null);
  const waiting = parts.map(unreadyResource).filter((resource): resource is Resource => resource !== null);
  const stop = waiting.length > 0 ? stopForResource(subject, waiting[0]) : null;
  if (stop && waiting.length === parts.length) return stop;
  const note = stop ? `; ${waiting.length} of its ${parts.length} primitives left out, as ${stop.message}` : '';
  // The queue is by slot, and cannot be read once nodes have changed theirs.
  if (culler.rowRevision !== graph.order.revision) return `it was in the last cull's list${note}`;
  if (subject.pass !== culler.color) return subject.pass?.drawsOf(row).length ? `in the ghost pass${note}` : CHANGED;
  evidence.draws = culler.color.drawsOf(row).map((index) => placeOfDraw(culler.color.queue, index));
  if (evidence.draws.length === 0) return CHANGED;
  return `in the ${[...new Set(evidence.draws.map(({ pass }) => pass))].join(' and ')} pass${note}`;
};

export const checkDraw: StageCheck = ({ culler, graph, row, evidence }) => {
  const { queue } = culler.color;
  const alpha = graph.colors.get(row)[3];
  const described = (evidence.draws ?? []).slice(0, 3).map((place) => describeDraw(queue, place, alpha));
  const more = (evidence.draws?.length ?? 0) - described.length;
  return `${described.join('; ') || 'queued'}${more > 0 ? `; and ${more} more draws` : ''}`;
};
