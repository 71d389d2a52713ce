// Colour by type or by a property, with a legend whose entries select their parts.
import { colorBy, getLegend, getProperties, getType, type Legend, searchNodes } from 'helio-scene/cad';
import { byId, make } from './dom.ts';
import type { Viewer } from './viewer.ts';

/** A file's properties are decoded when they are read, so the menu lists those of only so many parts of each type. */
const SAMPLES_OF_TYPE = 30;
const TYPE = '(type)';

export function addColoring(viewer: Viewer): void {
  const [menu, list] = [byId('color-by'), byId('legend')];
  /** What each legend was made from, for when an undo brings it back. */
  const choices = new WeakMap<Legend, string>();
  let shown: Legend | null = null;

  viewer.on('open', () => {
    const { scene } = viewer;
    const sampled = new Map<string | null, number>();
    const names = new Map<string, Set<string>>();
    for (const node of searchNodes(scene, {})) {
      const type = getType(scene, node);
      const count = sampled.get(type) ?? 0;
      if (count >= SAMPLES_OF_TYPE || !scene.metadata.has(node) || !scene.getMesh(node)) continue;
      sampled.set(type, count + 1);
      for (const [set, values] of Object.entries(getProperties(scene, node))) {
        names.set(set, new Set([...(names.get(set) ?? []), ...Object.keys(values)]));
      }
    }
    const groups = [...names].map(([set, own]) =>
      make('optgroup', { label: set }, ...[...own].sort().map((name) => new Option(name, `${set}.${name}`))),
    );
    menu.replaceChildren(new Option('Nothing', ''), new Option('Type', TYPE), ...groups);
  });

  menu.onchange = () => {
    const { value } = menu;
    viewer.edit('Colour', (scene) => {
      choices.set(colorBy(scene, value === TYPE ? (node) => getType(scene, node) : value || null), value);
    });
  };

  viewer.on('change', () => {
    const legend = getLegend(viewer.scene);
    if (legend === shown) return;
    shown = legend;
    menu.value = choices.get(legend) ?? '';
    const rows = legend.map(({ label, color, nodes }) => {
      const swatch = make('i');
      swatch.style.background = `color(srgb-linear ${color.join(' ')})`;
      const words = [make('span', { className: 'name' }, label), make('small', {}, nodes.length.toLocaleString())];
      return make('li', {}, make('button', { onclick: () => viewer.select(nodes) }, swatch, ...words));
    });
    list.replaceChildren(...rows);
  });
}
