import { ABOVE, COUNT, HEADER, PAGE_ENTRIES, REF_OFFSET } from '../kernels/layout.ts';
import { entryWord } from '../kernels/twins/pages.ts';
import type { BoxTree } from './box-tree.ts';
import type { PagePool } from './page-pool.ts';

/** Moves the highest pages into the free ones, so that none is left. The refit queue must be empty. */
export function packPages(pool: PagePool): void {
  const limit = pool.count + 1;
  let hole = 0;
  for (let page = limit; page < pool.limit; page++) {
    const tree = pool.treeOf(page);
    if (!tree) continue;
    do hole++;
    while (pool.treeOf(hole));
    for (const { array, width } of [pool.pages, pool.headers])
      array.copyWithin(hole * width, page * width, (page + 1) * width);
    pageMoved(tree, hole);
  }
  pool.headers.array.fill(0, limit * HEADER, pool.limit * HEADER);
  pool.limit = limit;
  pool.freePages.trim();
  pool.thinned.trim();
}

/** Mends all that refers to a page which was copied here. */
function pageMoved(tree: BoxTree, page: number): void {
  const { pool } = tree;
  const above = pool.header(page, ABOVE);
  if (above === 0) tree.root = page;
  else pool.pages.array[entryWord(above) + REF_OFFSET] = page;
  const first = page * PAGE_ENTRIES;
  for (let entry = first; entry < first + pool.header(page, COUNT); entry++) tree.placed(entry, pool.ref(entry));
}
