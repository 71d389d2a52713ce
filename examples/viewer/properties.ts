// The selection's properties, and the size of what is drawn of it.
import { formatMeasure, getLengthUnit, getProperties, getType, measureArea, measureVolume } from 'helio-scene/cad';
import { byId, make } from './dom.ts';
import type { Viewer } from './viewer.ts';

/** A large selection takes a while to measure, so that waits until a slider has come to rest. */
const SETTLE_MS = 120;

const table = (title: string, rows: [string, unknown][]): HTMLElement[] => [
  make('h4', {}, title),
  make(
    'dl',
    {},
    ...rows.flatMap(([name, value]) => [
      make('dt', {}, name),
      make('dd', {}, typeof value === 'object' ? JSON.stringify(value) : String(value)),
    ]),
  ),
];

export function addProperties(viewer: Viewer): void {
  const panel = byId('properties');
  let timer = 0;

  function sizes(): [string, string][] {
    const { scene, selection } = viewer;
    const unit = getLengthUnit(scene, selection[0]);
    const { area, capArea } = measureArea(scene, selection);
    const { volume, open } = measureVolume(scene, selection);
    const rows: [string, string][] = [
      ['Area', formatMeasure(area, 'area', unit)],
      ['Volume', volume === null ? `None: ${open.length} not closed` : formatMeasure(volume, 'volume', unit)],
    ];
    return capArea > 0 ? [...rows, ['Cut area', formatMeasure(capArea, 'area', unit)]] : rows;
  }

  function render(): void {
    const { scene, selection } = viewer;
    const [node] = selection;
    const parts: HTMLElement[] = [make('h2', {}, 'Selection')];
    if (selection.length === 0) parts.push(make('p', {}, 'Click on a part. Hold Ctrl or Shift to add more.'));
    if (selection.length > 1) parts.push(make('h3', {}, `${selection.length.toLocaleString()} selected`));
    if (selection.length === 1)
      parts.push(make('h3', {}, viewer.nameOf(node)), make('p', {}, getType(scene, node) ?? ''));
    if (selection.length > 0) parts.push(...table('As drawn', sizes()));
    for (const [set, values] of Object.entries(selection.length === 1 ? getProperties(scene, node) : {})) {
      parts.push(...table(set, Object.entries(values)));
    }
    panel.replaceChildren(...parts);
  }

  viewer.on('change', () => {
    clearTimeout(timer);
    timer = window.setTimeout(render, SETTLE_MS);
  });
}
