// The README's chart: how many times as fast helio is as the best of each family of peers.
import type { Report } from '../benchmark.ts';
import { FAMILIES } from '../comparisons/engines.ts';
import type { JobResult } from '../measure/job.ts';

const ROWS: Record<string, (result: JobResult) => number | undefined> = {
  'Nothing moves': ({ workloads }) => workloads.static?.medianMs,
  '1% moves': ({ workloads }) => workloads.move1?.medianMs,
  'Everything moves': ({ workloads }) => workloads.move100?.medianMs,
  '1% is replaced': ({ workloads }) => workloads.churn1?.medianMs,
  'A ray': ({ workloads }) => workloads.raycast?.medianMs,
  'Build and first frame': ({ buildMs }) => buildMs,
};

const [WIDTH, LEFT, RIGHT, TOP, ROW, BAR] = [640, 160, 584, 76, 38, 13];
// The page's theme is not the system's on every site, so the chart brings its own ground.
const STYLE = [
  'svg{--ground:#fff;--ink:#1f2328;--line:#d1d9e0;--bar0:#0969da;--bar1:#bc4c00}',
  '@media(prefers-color-scheme:dark){svg{--ground:#0d1117;--ink:#f0f6fc;--line:#3d444d;--bar0:#4493f8;--bar1:#f0883e}}',
  'text{font:13px system-ui,sans-serif;fill:#1f2328;fill:var(--ink)}',
  '.ground{fill:#fff;fill:var(--ground)}.line{stroke:#d1d9e0;stroke:var(--line)}',
  '.bar0{fill:#0969da;fill:var(--bar0)}.bar1{fill:#bc4c00;fill:var(--bar1)}',
].join('');

const times = (ratio: number): string =>
  `${ratio < 9.95 ? ratio.toFixed(1) : Math.round(ratio).toLocaleString('en-US')}×`;

/** Draws the report's first `engines` section. The scale is logarithmic, and a loss points left. */
export function drawChart({ sections, agreed }: Report): string {
  const section = sections.find(({ comparison }) => comparison === 'engines');
  const helio = section?.entries.find(({ job }) => job.setup === 'helio');
  if (!section || !helio) throw new Error('the report has no `engines` comparison with helio in it');
  if (!agreed) throw new Error('the report has faults, so its figures are void');

  const rows = Object.entries(ROWS).map(([label, figureOf]) => ({
    label,
    ratios: Object.entries(FAMILIES).map(([family, pattern]) => {
      const theirs = section.entries.flatMap(({ job, best }) => (pattern.test(job.setup) && figureOf(best)) || []);
      const ratio = Math.min(...theirs) / (figureOf(helio.best) ?? Number.NaN);
      if (!Number.isFinite(ratio)) throw new Error(`the report has no figure for "${label}" against the ${family}`);
      return ratio;
    }),
  }));
  const powers = rows.flatMap(({ ratios }) => ratios.map(Math.log10));
  const [low, high] = [Math.floor(Math.min(0, ...powers)), Math.max(1, ...powers)];
  const xOf = (power: number) => Math.round(LEFT + ((power - low) / (high - low)) * (RIGHT - LEFT));
  const bottom = TOP + rows.length * ROW;
  const height = bottom + 30;
  const title = `Times as fast as tuned peers: the ${section.scene}, ${section.nodes.toLocaleString('en-US')} nodes, on one thread`;

  const legend = Object.keys(FAMILIES).map((family, i) => {
    const x = 16 + i * 340;
    return `<rect class="bar${i}" x="${x}" y="42" width="${BAR}" height="${BAR}"/><text x="${x + 20}" y="53">than the ${family}</text>`;
  });
  const grid = Array.from({ length: Math.floor(high) - low + 1 }, (_, i) => {
    const x = xOf(low + i);
    return `<path class="line" d="M${x} ${TOP - 6}V${bottom}"/><text x="${x}" y="${bottom + 17}" text-anchor="middle">${10 ** (low + i)}×</text>`;
  });
  const bars = rows.flatMap(({ label, ratios }, row) => [
    `<text x="${LEFT - 10}" y="${TOP + row * ROW + BAR + 6}" text-anchor="end">${label}</text>`,
    ...ratios.map((ratio, i) => {
      const [from, to] = [xOf(0), xOf(Math.log10(ratio))].sort((a, b) => a - b);
      const y = TOP + row * ROW + i * (BAR + 2);
      return `<rect class="bar${i}" x="${from}" y="${y}" width="${to - from}" height="${BAR}"/><text x="${to + 6}" y="${y + 11}">${times(ratio)}</text>`;
    }),
  ]);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    `<title>${title}</title><style>${STYLE}</style>`,
    `<rect class="ground" width="${WIDTH}" height="${height}" rx="6"/>`,
    `<text x="16" y="27" style="font-weight:600">${title}</text>`,
    ...legend,
    ...grid,
    ...bars,
    '</svg>\n',
  ].join('\n');
}
