// Random stages that mix every arc of composition. Each spec has a number of its own, by which its rank can be told.
import { random } from '../../bench/worlds/random.ts';

const MODELS = ['A', 'B', 'C'];
const CLASSES = ['K', 'L', 'M'];
const CHILDREN = ['x', 'y'];
/** A layer refers only to those after it, and a prim to later ones of its kind, so that no arcs form a cycle. */
const LAYERS = ['root', 'sub', 'set', 'asset'];

/** The text of each layer, by its file's name. */
export function randomStage(seed, specializes) {
  const next = random(seed * 7919);
  const chance = (share) => next() < share;
  const pick = (list) => list[Math.floor(next() * list.length)];
  const some = (list, share) => list.filter(() => chance(share));
  const shuffled = (list) =>
    list
      .map((item) => [next(), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  // Each stage leans on a few kinds of arc, so that they meet often.
  const shares = Object.fromEntries(
    ['link', 'inherit', 'variant', 'deep', 'instance'].map((kind) => [kind, pick([0, 0.08, 0.2])]),
  );
  shares.specialize = specializes ? 0.1 : 0;
  let specs = 0;

  function metadata(layer, top, hasVariants) {
    const later = MODELS.includes(top) ? MODELS.slice(MODELS.indexOf(top) + 1) : [];
    const bases = CLASSES.slice(CLASSES.indexOf(top) + 1);
    const path = (names) => `</${pick(names)}${chance(shares.deep) ? `/${pick(CHILDREN)}` : ''}>`;
    const files = LAYERS.slice(Math.max(LAYERS.indexOf(layer), 1) + 1);
    const link = () => {
      const time = chance(0.2) ? ` (offset = ${pick([5, -3])}; scale = ${pick([1, 2])})` : '';
      if (files.length === 0 || (later.length > 0 && chance(0.25))) return path(later) + time;
      return `@./${pick(files)}.usda@${chance(0.2) ? '' : path(MODELS)}${time}`;
    };
    const list = (key, item) =>
      `${pick(['', 'prepend ', 'prepend ', 'append '])}${key} = [${[...new Set([item(), ...some([0], 0.3).map(item)])].join(', ')}]`;
    const mayLink = MODELS.includes(top) && files.length + later.length > 0;
    return [
      mayLink && chance(shares.link + 0.1) && list('references', link),
      mayLink && chance(shares.link / 2) && list('payload', link),
      bases.length > 0 && chance(shares.inherit) && list('inherits', () => path(bases)),
      bases.length > 0 && chance(shares.specialize) && list('specializes', () => path(bases)),
      hasVariants && `prepend variantSets = ["${hasVariants}"]`,
      chance(shares.variant * 2) && `variants = {\nstring ${pick(['u', 'v'])} = "${pick(['one', 'two'])}"\n}`,
      chance(shares.instance / 2) && 'instanceable = true',
      chance(0.02) && `active = ${chance(0.5)}`,
    ].filter(Boolean);
  }

  function spec(head, layer, top, depth, variantDepth) {
    const set = variantDepth < 2 && chance(shares.variant / (variantDepth + 1)) && pick(['u', 'v']);
    const id = ++specs;
    const lines = [`${head} (`, ...metadata(layer, top, set), ')', '{', `int id = ${id}`];
    if (chance(0.3)) lines.push(`double t.timeSamples = { 0: ${id}, 10: ${id + 10} }`);
    if (chance(0.15)) lines.push(`prepend rel to = </${top}/${pick(CHILDREN)}>`);
    if (chance(0.05)) lines.push('reorder nameChildren = ["y", "x"]');
    for (const name of shuffled(some(CHILDREN, depth < 2 ? 0.5 / (depth + 1) : 0))) {
      lines.push(spec(`${pick(['def', 'def', 'over'])} "${name}"`, layer, top, depth + 1, variantDepth));
    }
    if (set) {
      const variants = ['one', 'two'].map((name) => spec(`"${name}"`, layer, top, depth, variantDepth + 1));
      lines.push(`variantSet "${set}" = {`, ...variants, '}');
    }
    return `${lines.join('\n')}\n}`;
  }

  const layerText = (layer) => {
    const head = ['#usda 1.0', '(', 'defaultPrim = "A"', `timeCodesPerSecond = ${pick([24, 24, 48])}`];
    if (layer === 'root') head.push(`subLayers = [@./sub.usda@ (offset = ${pick([0, 2])})]`);
    const prims = shuffled(some([...MODELS, ...CLASSES], layer === 'sub' ? 0.4 : 0.85)).map((name) =>
      spec(`${pick(['def', 'def', 'def', 'over', 'class'])} "${name}"`, layer, name, 0, 0),
    );
    return `${[...head, ')', ...prims].join('\n')}\n`;
  };
  return Object.fromEntries(LAYERS.map((layer) => [`${layer}.usda`, layerText(layer)]));
}
