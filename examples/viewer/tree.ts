// The assembly's tree, or the results of a search. Only open branches have rows, so the model may be of any size.
import type { NodeHandle } from 'helio-scene';
import { getDisplayMode, hide, highlight, searchNodes, sectionsOf, show } from 'helio-scene/cad';
import { byId, make, refill } from './dom.ts';
import type { Viewer } from './viewer.ts';

/** Rows of one branch, at first and for each "more". */
const PAGE = 200;
const DEEPEST_INDENT = 12;

export function addTree(viewer: Viewer): void {
  const [list, box] = [byId('tree'), byId('search')];
  /** How many children of each open branch have a row. Null is the top of the list. */
  const opened = new Map<NodeHandle | null, number>();
  let found: NodeHandle[] | null = null;

  function search(): void {
    const text = box.value.trim();
    const [, name, value] = text.match(/^(.+?)\s*=\s*(.*)$/) ?? [];
    const has = (own: unknown) => String(own).toLowerCase().startsWith(value.toLowerCase());
    found = text ? [...searchNodes(viewer.scene, name ? { properties: { [name]: has } } : { text })] : null;
    byId('found').hidden = !found;
    byId('count').textContent = `${found?.length.toLocaleString()} found`;
    opened.set(null, PAGE);
    render();
  }

  function rowOf(node: NodeHandle, depth: number, isSelected: boolean): HTMLElement {
    const { scene } = viewer;
    const [name, display] = [viewer.nameOf(node), getDisplayMode(scene, node)];
    const twist = make('button', { className: 'twist', ariaLabel: `Open ${name}` }, '›');
    twist.disabled = found !== null || scene.getChildren(node).length === 0;
    twist.ariaExpanded = String(opened.has(node));
    twist.onclick = () => {
      if (!opened.delete(node)) opened.set(node, PAGE);
      render();
    };
    const label = make('button', { className: 'name', title: name }, name);
    label.onclick = (event) => (event.detail > 1 ? viewer.fit() : viewer.select([node], isToggling(event)));
    const shows = make('input', { type: 'checkbox', checked: display === 'shown', ariaLabel: `Show ${name}` });
    shows.onchange = () =>
      viewer.edit(shows.checked ? 'Show' : 'Hide', () => (shows.checked ? show : hide)(scene, node));
    const row = make('li', { className: display, ariaCurrent: String(isSelected) }, twist, label, shows);
    row.style.paddingLeft = `${Math.min(depth, DEEPEST_INDENT) * 12}px`;
    row.onpointerenter = () => highlight(scene, node, { name: 'hover', color: [0.3, 0.65, 1, 0.35] });
    return row;
  }

  function render(): void {
    const { scene } = viewer;
    found &&= found.filter((node) => scene.has(node));
    const selected = new Set(viewer.selection);
    const rows: HTMLElement[] = [];
    const waiting: (() => void)[] = [];
    const addBranch = (parent: NodeHandle | null, nodes: NodeHandle[], depth: number): void => {
      const count = opened.get(parent) ?? 0;
      const showMore = (): void => {
        opened.set(parent, count + PAGE);
        render();
      };
      const more = make('button', { className: 'name', onclick: showMore }, `${nodes.length - count} more…`);
      if (nodes.length > count) waiting.push(() => rows.push(make('li', {}, more)));
      for (const node of nodes.slice(0, count).reverse()) {
        waiting.push(() => {
          rows.push(rowOf(node, depth, selected.has(node)));
          if (!found && opened.has(node)) addBranch(node, scene.getChildren(node), depth + 1);
        });
      }
    };
    addBranch(null, found ?? scene.getRoots().filter((node) => !sectionsOf(scene).has(node)), 0);
    while (waiting.length > 0) waiting.pop()?.();
    refill(list, rows);
  }

  box.oninput = search;
  byId('select-found').onclick = () => viewer.select(found ?? []);
  list.onpointerleave = () => highlight(viewer.scene, [], { name: 'hover' });
  viewer.on('change', render);
  viewer.on('open', () => {
    const { scene } = viewer;
    opened.clear();
    // Down to the first branch that forks, and one further.
    let level = scene.getRoots();
    for (; level.length === 1; level = scene.getChildren(level[0])) opened.set(level[0], PAGE);
    if (level.length < 5) for (const node of level) opened.set(node, PAGE);
    box.value = '';
    search();
  });
  viewer.on('select', () => {
    const { scene, selection } = viewer;
    if (selection.length !== 1 || found) return;
    for (
      let node = selection[0], parent = scene.getParent(node);
      parent;
      node = parent, parent = scene.getParent(node)
    ) {
      const place = Math.min(scene.getChildren(parent).indexOf(node) + 1, 10 * PAGE);
      opened.set(parent, Math.max(opened.get(parent) ?? PAGE, place));
    }
    queueMicrotask(() => list.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest' }));
  });
}

export const isToggling = (event: MouseEvent): boolean => event.ctrlKey || event.metaKey || event.shiftKey;
