// Stages from text, and what composing one gives.
import { loadUsd } from 'helio-scene/usd';
import { Report } from '../../src/formats/report.ts';
import { openSource } from '../../src/formats/source/source.ts';
import { openStage } from '../../src/formats/usd/compose/open-stage.ts';

const bytesOf = (file) => (typeof file === 'string' ? new TextEncoder().encode(file) : file);

/** The first of the files is the root. */
function inputOf(files) {
  const [name] = Object.keys(files);
  return [bytesOf(files[name]), { name, resolve: (path) => files[path] && bytesOf(files[path]) }];
}

export function load(files, options = {}) {
  const [bytes, where] = inputOf(typeof files === 'string' ? { 'stage.usda': files } : files);
  return loadUsd(bytes, { ...where, ...options });
}

/** Takes files by name, or the path of one on disk. */
export async function compose(files) {
  const source = await openSource(
    ...(typeof files === 'string' ? [files, { allowOutsideFolder: true }] : inputOf(files)),
  );
  const { root } = await openStage(source, new Report(source.label), { variants: new Map(), payloads: true });
  const prims = [];
  for (const todo = [root]; todo.length > 0; ) {
    prims.push(todo.pop());
    todo.push(...[...prims.at(-1).children.values()].filter(({ data }) => data.isDefined).reverse());
  }
  return prims.slice(1);
}

/** A line for each prim of a random stage: its specs by strength, a value at time 4, and a relationship's targets. */
export async function describeRandom(files) {
  return (await compose(files)).map((prim) => {
    const ids = new Set(prim.data.opinions.map(({ spec }) => spec.properties.get('id').get('default')));
    const value = prim.attribute('t')?.at(4).toFixed(3) ?? '-';
    return [prim.path, [...ids].join(), value, prim.targets('to').join()].join(' ').trim();
  });
}

/** Points, or the columns of matrices, from a stage's units and axes to metres with Y up. */
export const inMetres = (numbers, width, unit, up) =>
  numbers.map((value, i) => {
    const axis = i % width;
    if (axis === 3) return value;
    return unit * (up === 'Z' && axis > 0 ? (axis === 1 ? numbers[i + 1] : -numbers[i - 1]) : value);
  });
