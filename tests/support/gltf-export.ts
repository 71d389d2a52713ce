import validator from 'gltf-validator';
import { Scene } from 'helio-scene';
import { exportGlb } from 'helio-scene/export';
import { loadGltf } from 'helio-scene/gltf';
import { expect } from 'vitest';
import { splitGlb } from './gltf-builder.ts';

async function expectValid(bytes) {
  const { issues } = await validator.validateBytes(new Uint8Array(bytes), { maxIssues: 0, writeTimestamp: false });
  expect(issues.messages.filter(({ severity }) => severity === 0).slice(0, 5)).toEqual([]);
}

/** Exports, has the Khronos validator check the file, and imports it into a new scene. */
export async function roundTrip(original, options = {}) {
  const warnings = [];
  const bytes = await exportGlb(original, { ...options, onWarning: (warning) => warnings.push(warning) });
  await expectValid(bytes);
  const asset = await loadGltf(bytes);
  const scene = new Scene();
  const root = scene.instantiate(asset);
  const nodes = depthFirst(scene, [root]).slice(1);
  const byId = new Map(asset.content.nodes.ids?.map((id, place) => [id, nodes[place]]));
  /** What a node of the original has become. */
  const twin = (node) => byId.get(original.getId(node));
  return { bytes, json: splitGlb(bytes).json, warnings, asset, scene, root, twin };
}

export function depthFirst(scene, roots = scene.getRoots()) {
  const nodes = [];
  for (const pending = [...roots].reverse(); pending.length > 0; ) {
    nodes.push(pending.pop());
    pending.push(...scene.getChildren(nodes.at(-1)).reverse());
  }
  return nodes;
}

/** Within `tolerance` times the largest of the expected numbers, or of 1. */
export function expectNear(found, expected, tolerance) {
  const allowed = tolerance * Array.from(expected).reduce((most, value) => Math.max(most, Math.abs(value)), 1);
  const snapped = Array.from(found, (value, i) => (Math.abs(value - expected[i]) <= allowed ? expected[i] : value));
  if (snapped.length !== expected.length || snapped.some((value, i) => value !== expected[i])) {
    expect(snapped).toEqual(Array.from(expected));
  }
}
