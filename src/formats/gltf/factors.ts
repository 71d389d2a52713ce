import type { JsonObject } from './json.ts';

/** A material's number, from 0 to `max`. */
export const readFactor = (owner: JsonObject, key: string, fallback: number, max: number): number =>
  clamp(owner, key, owner.number(key, fallback), max);

export const readColor = (owner: JsonObject, key: string, fallback: number[], max: number): number[] =>
  owner.numbers(key, fallback.length, fallback).map((channel) => clamp(owner, key, channel, max));

function clamp(owner: JsonObject, key: string, value: number, max: number): number {
  const clamped = Math.min(Math.max(value, 0), max);
  if (clamped !== value) owner.warn(key, `${value} is out of range, and was read as ${clamped}`, 'clamped factor');
  return clamped;
}
