// Clips in the form that the kernels read. kernels/animation/layout.ts draws it.
import type { ClipHandle } from '../../base/handles.ts';
import { multiplyQuaternions } from '../../base/rotation.ts';
import { type Clip, type Track, widthOf, widthOfProperty } from '../../graph/resources/clip.ts';
import type { Library } from '../../graph/resources/library.ts';
import {
  CUBIC,
  LANE,
  LANE_FORM,
  LANE_KEYS,
  LANE_TIMES,
  LANE_VALUES,
  STEP,
  TURNS,
  WIDTH_SHIFT,
} from '../../kernels/animation/layout.ts';
import type { Arena } from '../../memory/arena.ts';
import type { Heap } from '../../memory/heap.ts';
import type { Lane } from './animation.ts';

/** A lane that knows what it is told apart by, and how many of its 4 doubles count. */
export interface KeyedLane extends Lane {
  readonly key: string;
  readonly width: number;
}

export interface PackedClip {
  readonly clip: Clip;
  readonly handle: ClipHandle;
  readonly lanes: readonly KeyedLane[];
  readonly place: number;
  readonly doubles: number;
  users: number;
}

/** A lane reads 4 doubles, however narrow it is. */
const OVERREAD = 4;

export const keyed = ({ target, property, index }: Lane): KeyedLane => ({
  target,
  property,
  index,
  key: `${target} ${property} ${index}`,
  width: widthOfProperty('property', property),
});

/** The clips that are playing in one scene, each packed once however many play it. */
export class PackedClips {
  /** Those that are set, then those that are added. */
  private readonly packed = [new Map<Clip, PackedClip>(), new Map<Clip, PackedClip>()];
  private sweepAt = 0;
  private readonly table: Library['clips'];
  private readonly heap: Heap;
  private readonly arena: Arena;

  constructor(heap: Heap, arena: Arena, table: Library['clips']) {
    this.heap = heap;
    this.arena = arena;
    this.table = table;
  }

  acquire(handle: ClipHandle, clip: Clip, additive: boolean): PackedClip {
    const known = this.packed[+additive];
    let packed = known.get(clip);
    if (!packed) {
      if (this.packed[0].size + this.packed[1].size >= this.sweepAt) this.sweep();
      packed = this.pack(handle, clip, additive);
      known.set(clip, packed);
    }
    packed.users++;
    return packed;
  }

  release(packed: PackedClip): void {
    packed.users--;
  }

  /** Packing costs far more than starting a clip, so one that nobody plays stays for as long as its resource does. */
  private sweep(): void {
    for (const known of this.packed) {
      for (const [clip, { users, handle, place, doubles }] of known) {
        if (users > 0 || this.table.find(handle)?.value === clip) continue;
        known.delete(clip);
        this.arena.give(place, doubles);
      }
    }
    this.sweepAt = (this.packed[0].size + this.packed[1].size) * 2;
  }

  private pack(handle: ClipHandle, clip: Clip, additive: boolean): PackedClip {
    // Of two tracks for one property, the later wins.
    const byKey = new Map<string, { lane: KeyedLane; track: Track }>();
    for (const track of clip.tracks) {
      const { target, property, firstWeight } = track;
      for (let i = 0; i < (property === 'weights' ? widthOf(track) : 1); i++) {
        const lane = keyed({ target, property, index: firstWeight + i });
        byKey.set(lane.key, { lane, track });
      }
    }
    let doubles = (byKey.size * LANE) / 2;
    const timePlaces = new Map<string, number>();
    const places = new Map<Track, { times: number; values: number }>();
    for (const track of clip.tracks) {
      // Exporters write the same times anew for each track. Tracks that share them share the search.
      const id = track.times.join();
      if (!timePlaces.has(id)) {
        timePlaces.set(id, doubles);
        doubles += track.times.length;
      }
      places.set(track, { times: timePlaces.get(id) as number, values: doubles });
      doubles += track.values.length;
    }
    doubles += OVERREAD;

    const place = this.arena.take(doubles);
    const start = this.arena.address(place) >> 3;
    const { i32, f64 } = this.heap;
    for (const [track, { times, values }] of places) {
      f64.set(track.times, start + times);
      f64.set(valuesOf(track, additive), start + values);
    }
    const lanes = Array.from(byKey.values(), (each) => ({
      ...each,
      ...(places.get(each.track) as { times: number; values: number }),
    }));
    lanes.sort((a, b) => a.times - b.times);
    lanes.forEach(({ lane, track, times, values }, i) => {
      const at = start * 2 + i * LANE;
      const width = widthOf(track);
      const isCubic = track.interpolation === 'cubic';
      const steps = track.interpolation === 'step' || track.property === 'visible';
      i32[at + LANE_TIMES] = times;
      i32[at + LANE_KEYS] = track.times.length;
      i32[at + LANE_VALUES] = values + (isCubic ? width : 0) + lane.index - track.firstWeight;
      i32[at + LANE_FORM] =
        (width << WIDTH_SHIFT) |
        (track.property === 'quaternion' ? TURNS : 0) |
        (isCubic ? CUBIC : 0) |
        (steps ? STEP : 0);
    });
    return { clip, handle, lanes: lanes.map(({ lane }) => lane), place, doubles, users: 0 };
  }
}

/** With each key of a turn at length 1, and for adding, each key as its change from the first. */
function valuesOf(track: Track, additive: boolean): Float64Array {
  const turns = track.property === 'quaternion';
  if (!turns && !additive) return track.values;
  const values = track.values.slice();
  const width = widthOf(track);
  const [first, stride] = track.interpolation === 'cubic' ? [width, width * 3] : [0, width];
  for (let at = first; turns && at < values.length; at += stride) {
    const length = Math.hypot(values[at], values[at + 1], values[at + 2], values[at + 3]);
    for (let i = 0; i < 4; i++) values[at + i] = length > 0 ? values[at + i] / length : +(i === 3);
  }
  if (!additive) return values;
  const start = values.slice(first, first + width);
  if (turns) {
    // A product is linear, so it suits the tangents too.
    const back = [-start[0], -start[1], -start[2], start[3]];
    for (let at = 0; at < values.length; at += 4)
      values.set(multiplyQuaternions(back, values.subarray(at, at + 4)), at);
  } else {
    for (let at = first; at < values.length; at += stride) for (let i = 0; i < width; i++) values[at + i] -= start[i];
  }
  return values;
}
