import type { Json, NodeHandle, Scene } from 'helio-scene';
import { getProperties, getType } from 'helio-scene/cad';
import { tagsOf } from 'helio-scene/components';
import { getLinks } from 'helio-scene/debug';

type Test = (node: NodeHandle) => boolean;

const patternOf = (text: string) => new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i');

/** A word is in the name or the type; `#word` is a tag; `name=value` is a property. Quotes keep spaces in a word. */
function testOf(scene: Scene, word: string): Test {
  const pattern = patternOf(word);
  const hasMetadata = scene.metadata.count > 0;
  const isNamed: Test = (node) =>
    pattern.test(scene.getName(node)) || (hasMetadata && pattern.test(getType(scene, node) ?? ''));
  if (word.startsWith('#')) return (node) => isNamed(node) || tagsOf(scene).has(node, word.slice(1));
  const sign = word.indexOf('=');
  if (sign < 1) return isNamed;
  const [name, wanted] = [word.slice(0, sign).toLowerCase(), patternOf(word.slice(sign + 1))];
  const fits = ([key, value]: [string, Json]) =>
    key.toLowerCase() === name && wanted.test(typeof value === 'string' ? value : JSON.stringify(value));
  return (node) =>
    isNamed(node) ||
    (scene.metadata.has(node) &&
      Object.values(getProperties(scene, node)).some((set) => Object.entries(set).some(fits)));
}

/** Reading the clock costs as much as testing a few names. */
const NODES_BETWEEN_CLOCKS = 64;

/** Finds the nodes that fit every word, or have that id or path, in the order of the tree and a little at a time. */
export class NodeSearch {
  readonly found: NodeHandle[] = [];
  private readonly scene: Scene;
  private readonly fits: Test;
  /** The next node to visit at each depth, the deepest last. */
  private readonly waiting: NodeHandle[];

  constructor(scene: Scene, text: string) {
    const tests = (text.match(/(?:"[^"]*"?|[^\s"])+/g) ?? []).map((word) => testOf(scene, word.replaceAll('"', '')));
    const whole = text.trim();
    const exact = [whole && scene.findById(whole), /\/|\]$/.test(whole) && scene.find(whole)];
    const first = getLinks(scene).firstChild(null);
    this.scene = scene;
    this.fits = (node) => tests.every((test) => test(node)) || exact.includes(node);
    this.waiting = first === null ? [] : [first];
  }

  get isDone(): boolean {
    return this.waiting.length === 0;
  }

  /** Goes on for about this long. If the scene changed since the last call, some nodes may be missed or found twice. */
  advance(ms: number, most = Infinity): void {
    const { scene, waiting, found } = this;
    const { firstChild, nextSibling } = getLinks(scene);
    const deadline = performance.now() + ms;
    for (let visited = 1; waiting.length > 0 && found.length < most; visited++) {
      if (visited % NODES_BETWEEN_CLOCKS === 0 && performance.now() > deadline) return;
      const node = waiting.pop() as NodeHandle;
      if (!scene.has(node)) continue;
      if (this.fits(node)) found.push(node);
      const sibling = nextSibling(node);
      const child = firstChild(node);
      if (sibling !== null) waiting.push(sibling);
      if (child !== null) waiting.push(child);
    }
  }
}

/** A search's share of a frame. */
export const SLICE_MS = 6;
