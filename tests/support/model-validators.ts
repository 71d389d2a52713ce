// The invariants of each structure inside a scene.
import * as layout from '../../src/kernels/layout.ts';
import { must, mustEqual } from './model-math.ts';

const { LINKS, PARENT, FIRST_CHILD, NEXT, PREVIOUS, KEY_MASK, PAGE_ENTRIES, COUNT, LEVEL, ABOVE } = layout;

export function validateHeap(heap) {
  let end = 0;
  for (const { address, bytes, array } of heap.blocks) {
    must(address >= end && address % 16 === 0, 'blocks overlap or are misaligned', address, end);
    must(array.buffer === heap.u8.buffer && array.byteOffset === address, 'a column views the wrong place');
    must(array.byteLength === bytes, 'a column views the wrong length');
    end = address + bytes;
  }
  must(end <= heap.byteLength, 'a block ends beyond the heap');
}

function validateLinks({ hierarchy, rows, handles }, ordered) {
  const link = (row, field) => hierarchy.links.array[row * LINKS + field];
  let reached = 0;
  for (let row = 0; row < rows.limit; row++) {
    const live = row === 0 || handles.handleOfRow.array[row] !== 0;
    must(live || (link(row, PARENT) | link(row, FIRST_CHILD) | link(row, NEXT)) === 0, 'a free row has links', row);
    let last = 0;
    for (let child = link(row, FIRST_CHILD); child !== 0; last = child, child = link(child, NEXT)) {
      must(++reached <= rows.count, 'more children than nodes');
      must(link(child, PARENT) === row, 'a child has another parent', child);
      must(last === 0 || link(child, PREVIOUS) === last, 'siblings disagree', child);
      must(!ordered || child > row, 'a child is in a lower row than its parent', child);
    }
    must(last === 0 || link(link(row, FIRST_CHILD), PREVIOUS) === last, 'the first child does not lead to the last');
  }
  mustEqual(reached, rows.count, 'linked rows');
}

function validateHandles({ rows, handles, meshRenderers, drawables }) {
  const users = new Map();
  let live = 0;
  for (let row = 1; row < rows.limit; row++) {
    const handle = handles.handleOfRow.array[row];
    const drawable = meshRenderers.drawableAt(row);
    if (drawable) users.set(drawable, (users.get(drawable) ?? 0) + 1);
    if (handle === 0) continue;
    live++;
    must(handles.find(handle) === row, 'a handle leads to another row', row);
  }
  mustEqual(live, rows.count, 'rows with a handle');
  for (const [drawable, count] of users) {
    must(drawable.users === count && drawables.byId[drawable.id] === drawable, 'a drawable miscounts its users');
  }
}

/** Returns the tree's leaf entries, and adds its pages to `pages`. */
function validateTree(index, tree, pages) {
  const { pool } = index;
  const leaves = [];
  const [box, inner] = [new Float64Array(6), new Float64Array(6)];
  const visit = (page, level, above) => {
    const count = pool.header(page, COUNT);
    must(!pages.has(page), 'a page is in two places', page);
    pages.add(page);
    must(pool.treeOf(page) === tree && pool.header(page, LEVEL) === level, 'a page has the wrong tree or level', page);
    must(pool.header(page, ABOVE) === above && count > 0 && count <= PAGE_ENTRIES, 'a page header is wrong', page);
    if (above !== 0) index.worldBox(above, box);
    let drawn = false;
    for (let lane = 0; lane < PAGE_ENTRIES; lane++) {
      const entry = page * PAGE_ENTRIES + lane;
      index.worldBox(entry, inner);
      must(
        lane < count ? inner[0] <= inner[3] : inner[0] > inner[3] && pool.key(entry) === 0,
        'a lane is wrong',
        entry,
      );
      drawn ||= (pool.key(entry) & KEY_MASK) !== 0;
      for (let i = 0; i < 3 && above !== 0; i++) {
        must(box[i] <= inner[i] && inner[i + 3] <= box[i + 3], 'an entry sticks out of its page', entry);
      }
    }
    must(above === 0 || drawn === ((pool.key(above) & KEY_MASK) !== 0), 'a page is wrongly marked as drawn', page);
    for (let entry = page * PAGE_ENTRIES; entry < page * PAGE_ENTRIES + count; entry++) {
      if (level > 0) visit(pool.ref(entry), level - 1, entry);
      else leaves.push(entry);
    }
  };
  if (tree.root !== 0) visit(tree.root, pool.header(tree.root, LEVEL), 0);
  mustEqual(leaves.length, tree.size, `the size of a ${tree.kind} tree`);
  return leaves;
}

function validateIndex({ graph, index }) {
  const { pool, regions } = index;
  const pages = new Set();
  let meshes = 0;
  for (const region of [regions.outermost, ...regions.byRoot.values()]) {
    must(region.node === 0 || graph.chunks.has(region.node), 'a region outlived its chunk');
    for (const [tree, barred] of [
      [region.still, 'dynamic'],
      [region.moving, 'static'],
    ]) {
      for (const entry of validateTree(index, tree, pages)) {
        const row = graph.handles.find(pool.ref(entry));
        must(row !== 0 && index.entries.array[row] === entry, 'an entry and its row disagree', entry);
        must((graph.chunks?.rootOf(row) ?? 0) === region.node, 'an entry is in the wrong chunk', entry);
        must(graph.meshRenderers.drawableAt(row).renderer.mobility !== barred, 'a hint is ignored', entry);
        meshes++;
      }
    }
    for (const entry of validateTree(index, region.chunks, pages)) {
      const inner = regions.byRoot.get(pool.ref(entry));
      must(inner?.holder === region && inner.entry === entry, 'a chunk and its entry disagree', entry);
      must(graph.chunks.around(inner.node) === region.node, 'a chunk is in the wrong chunk', entry);
    }
  }
  mustEqual(meshes, graph.meshRenderers.count, 'indexed meshes');
  if (index.lights) {
    const lights = validateTree(index, index.lights.tree, pages);
    mustEqual(lights.length + index.lights.unbounded.size, graph.lights.count, 'indexed lights');
  }
  mustEqual(pages.size + pool.freePages.length, pool.limit - 1, 'pages in use or free');
  const still = [...pages].filter((page) => pool.treeOf(page).kind === 'static');
  mustEqual(pool.restlessPages, pages.size - still.length, 'pages of trees that are not static');
  mustEqual(pool.staticLeaves, still.filter((page) => pool.header(page, LEVEL) === 0).length, 'static leaves');
}

/** Returns a function that tells how many entries the index has written to its pages since it was last called. */
export function countEntryWrites({ stages: { index } }) {
  const { write } = index.pool;
  let count = 0;
  index.pool.write = (...args) => {
    count++;
    write.apply(index.pool, args);
  };
  return () => {
    const written = count;
    count = 0;
    return written;
  };
}

/** What holds after any edit. */
export function validateEdited({ stages: { graph } }) {
  validateHeap(graph.machine.heap);
  validateLinks(graph, false);
  validateHandles(graph);
}

/** What holds after an update, a cull or a query. */
export function validateUpdated({ stages }) {
  validateHeap(stages.graph.machine.heap);
  validateLinks(stages.graph, true);
  validateHandles(stages.graph);
  validateIndex(stages);
}
