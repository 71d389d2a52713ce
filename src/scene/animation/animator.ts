import { checkBoolean, checkInteger, checkNumber, checkObject } from '../../base/arguments.ts';
import { HelioError, quote } from '../../base/errors.ts';
import type { ClipHandle, NodeHandle } from '../../base/handles.ts';
import { perGraph } from '../../graph/per-graph.ts';
import { byLayer, checkWeight, makePlayback } from './animation.ts';
import type { AnimationStore, ClipChoice, PlayOptions } from './animation-store.ts';
import type { Clock } from './clock.ts';
import type { Player } from './player.ts';
import { Players } from './players.ts';

const NO_OPTIONS: PlayOptions = {};
/** Keeps the message about a missing clip short. */
const MOST_NAMES = 20;

/** The controls of a scene's animations. Each checks all that it is given, and then edits a player in place. */
class Animator extends Players implements AnimationStore {
  clipNames(node: NodeHandle): string[] {
    return this.clipsOf(node).map((clip) => this.graph.library.clips.resource(clip).value?.name ?? '');
  }

  play(node: NodeHandle, clip?: ClipChoice, options = NO_OPTIONS): void {
    this.begin(node, clip, options, true);
  }

  blend(node: NodeHandle, clip: ClipChoice, options = NO_OPTIONS): void {
    this.begin(node, clip, options, false);
  }

  stop(node: NodeHandle, clip: ClipChoice | null = null, options = NO_OPTIONS): void {
    const { fade = 0 } = checkObject('options', options);
    checkNumber('fade', fade, 0);
    const clocks = this.clocksOf(node, clip);
    if (clocks.length === 0) return;
    const player = this.edit(node);
    for (const clock of clocks)
      clock.fade(0, player.paused ? 0 : clock.stops ? Math.min(fade, clock.fadeLeft) : fade, true);
    player.dropStopped();
  }

  pause(node: NodeHandle): void {
    this.setPaused(node, true);
  }

  resume(node: NodeHandle): void {
    this.setPaused(node, false);
  }

  seek(node: NodeHandle, time: number, clip?: ClipChoice): void {
    checkNumber('time', time);
    const clocks = this.clocksOf(node, clip ?? null);
    if (clocks.length === 0)
      throw this.refuse(node, `plays ${clip == null ? 'no clip' : 'no such clip'}; call play first`);
    this.edit(node);
    for (const clock of clocks) clock.seek(time);
  }

  isPlaying(node: NodeHandle, clip?: ClipChoice): boolean {
    const clocks = this.clocksOf(node, clip ?? null);
    const player = this.players.get(node);
    return !!player && !player.paused && clocks.some((clock) => !clock.stops && !clock.hasEnded(player.speed));
  }

  private begin(node: NodeHandle, choice: ClipChoice | undefined, options: PlayOptions, alone: boolean): void {
    const { time, speed, loop, weight = 1, layer = 0, additive = false, fade = 0 } = checkObject('options', options);
    if (time !== undefined) checkNumber('time', time);
    if (speed !== undefined) checkNumber('speed', speed);
    if (loop !== undefined) checkBoolean('loop', loop);
    checkWeight('weight', weight);
    checkInteger('layer', layer);
    checkBoolean('additive', additive);
    checkNumber('fade', fade, 0);
    const clip = this.find(node, choice);
    if (!this.clipsOf(node).includes(clip))
      this.set(node, { ...this.peek(node), clips: [...this.clipsOf(node), clip] });

    const player = this.edit(node);
    const known = findClock(player, clip, layer, additive);
    const clock = known ?? addClock(player, clip, layer, additive);
    if (speed !== undefined) clock.speed = speed;
    if (loop !== undefined) clock.loop = loop;
    if (time !== undefined) clock.seek(time);
    else if (!known || (alone && clock.hasEnded(player.speed))) clock.rewind(player.speed);

    // A call that asks again for what is under way leaves the fades to run their course.
    let isNew = !known || clock.stops || clock.fadeTo !== weight || fade === 0;
    const { clocks } = player;
    for (let i = 0; alone && i < clocks.length; i++) if (yields(clocks[i], clock) && !clocks[i].stops) isNew = true;
    if (isNew) clock.fade(weight, fade, false);
    if (!alone) return;
    for (let i = 0; isNew && i < clocks.length; i++) if (yields(clocks[i], clock)) clocks[i].fade(0, fade, true);
    player.dropStopped();
    player.paused = false;
  }

  private setPaused(node: NodeHandle, paused: boolean): void {
    this.graph.handles.row(node);
    if (!this.has(node)) throw this.refuse(node, 'has no animation');
    this.edit(node).paused = paused;
  }

  private clipsOf(node: NodeHandle): readonly ClipHandle[] {
    this.graph.handles.row(node);
    // The list never changes in place, so the kept value will do.
    return this.values.get(node)?.clips ?? [];
  }

  private clocksOf(node: NodeHandle, choice: ClipChoice | null): Clock[] {
    this.graph.handles.row(node);
    const clip = choice === null ? null : this.find(node, choice);
    return this.players.get(node)?.clocks.filter(({ resource }) => clip === null || resource.handle === clip) ?? [];
  }

  private find(node: NodeHandle, choice: ClipChoice | undefined): ClipHandle {
    const clips = this.clipsOf(node);
    const table = this.graph.library.clips;
    if (choice !== undefined && typeof choice !== 'string') return table.resource(choice).handle;
    for (let i = 0; i < clips.length; i++) {
      if (choice === undefined || table.resource(clips[i]).value?.name === choice) return clips[i];
    }
    if (choice === undefined || clips.length === 0)
      throw this.refuse(node, "has no clips; an asset's are on the root of its copy");
    const names = this.clipNames(node).slice(0, MOST_NAMES).map(quote).join(', ');
    throw this.refuse(
      node,
      `has no clip named ${quote(choice)}, but ${names}${clips.length > MOST_NAMES ? ' and more' : ''}`,
    );
  }

  private refuse(node: NodeHandle, why: string): HelioError {
    return new HelioError('INVALID_ARGUMENT', `${this.graph.label(this.graph.handles.rowOfLive(node))} ${why}`);
  }
}

/** Whether playing `clock` ends `other`. */
const yields = (other: Clock, clock: Clock): boolean =>
  other !== clock && other.layer === clock.layer && other.additive === clock.additive;

function findClock({ clocks }: Player, clip: ClipHandle, layer: number, additive: boolean): Clock | null {
  for (let i = 0; i < clocks.length; i++) {
    const clock = clocks[i];
    if (clock.resource.handle === clip && clock.layer === layer && clock.additive === additive) return clock;
  }
  return null;
}

function addClock(player: Player, clip: ClipHandle, layer: number, additive: boolean): Clock {
  const clock = player.clockOf(makePlayback('', { clip, layer, additive, weight: 0 }));
  player.clocks.push(clock);
  player.clocks.sort(byLayer);
  player.unbound = true;
  return clock;
}

export const animationStore = /* @__PURE__ */ perGraph((graph) => new Animator(graph));
