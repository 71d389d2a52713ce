// Which product lies under which.
import type { Report } from '../../report.ts';
import type { Entities } from '../step/entities.ts';
import { idOf, idsOf } from '../step/values.ts';

/** The relationships that give a parent, with where each has it and its children. An earlier one wins. */
const PARENTS: readonly (readonly [name: string, parent: number, children: number])[] = [
  ['IFCRELAGGREGATES', 4, 5],
  ['IFCRELVOIDSELEMENT', 4, 5],
  ['IFCRELPROJECTSELEMENT', 4, 5],
  ['IFCRELADHERESTOELEMENT', 4, 5],
  ['IFCRELNESTS', 4, 5],
  ['IFCRELCONTAINEDINSPATIALSTRUCTURE', 5, 4],
  ['IFCRELCONNECTSPORTTOELEMENT', 5, 4],
  ['IFCRELFILLSELEMENT', 4, 5],
];

/** In depth-first order. */
export interface Tree {
  readonly ids: readonly number[];
  /** A place in `ids`, or −1. */
  readonly parents: readonly number[];
}

/** Every product is in the tree once. One that nothing holds goes under the project. */
export function readTree(entities: Entities, project: number, products: readonly number[], report: Report): Tree {
  const children = new Map<number, number[]>([project, ...products].map((id) => [id, []]));
  const parentOf = new Map<number, number>();
  for (const [name, parentAt, childrenAt] of PARENTS) {
    for (const relationship of entities.ofClass((each) => each === name)) {
      const values = entities.valuesOf(relationship);
      const parent = idOf(values[parentAt]);
      if (!children.has(parent)) continue;
      for (const child of idsOf(values[childrenAt])) if (!parentOf.has(child)) parentOf.set(child, parent);
    }
  }
  parentOf.delete(project);

  // Each product leads up to the project, unless it meets one that this same climb has passed.
  const climbs = new Map<number, number>();
  for (const start of products) {
    let id = start;
    for (; id !== project && !climbs.has(id); id = parentOf.get(id) ?? project) climbs.set(id, start);
    if (climbs.get(id) !== start) continue;
    report.warn(`#${id}`, 'is a part of itself, and was put under the project');
    parentOf.delete(id);
  }
  for (const id of products) children.get(parentOf.get(id) ?? project)?.push(id);

  const ids: number[] = [];
  const parents: number[] = [];
  for (const todo = [[project, -1]]; todo.length > 0; ) {
    const [id, parent] = todo.pop() as number[];
    // A file may have no project.
    const place = id === 0 ? -1 : ids.push(id) - 1;
    if (id !== 0) parents.push(parent);
    for (const child of children.get(id)?.reverse() ?? []) todo.push([child, place]);
  }
  return { ids, parents };
}
