// How long is the main thread busy with a whole frame, draw calls included, beside three.js and Babylon Lite?
import { formatTable, type Table } from '../report/markdown.ts';
import type { SceneName } from '../worlds/scenes.ts';
import {
  BROWSER_WORKLOADS,
  type BrowserJob,
  type BrowserResult,
  type BrowserWorkload,
  type FrameCost,
} from './measure.ts';
import type { BrowserSetup } from './page.ts';

export const BROWSER_SETUPS: readonly BrowserSetup[] = [
  'helio',
  'helio:cpu',
  'bridge',
  'bridge:pull',
  'three',
  'three:tuned',
  'three:batched',
  'three:instanced',
  'ez:split',
  'ez:linear',
  'lite:culled',
  'lite:instanced',
];

export const BROWSER_PACKAGES = ['helio-scene', 'three', '@three.ez/instanced-mesh', '@babylonjs/lite'];

export interface BrowserPlan {
  browserEngines: readonly BrowserSetup[];
  scenes: readonly SceneName[];
  nodes: readonly number[];
  rounds: number;
  seed: number;
  frames: number;
}

/** The comparison on one world. */
export interface BrowserSection {
  scene: SceneName;
  nodes: number;
  chromium: string;
  /** Each set-up's lowest figures of any round. */
  entries: { setup: BrowserSetup; costs: BrowserResult['costs'] }[];
  faults: string[];
}

type Measure = (job: BrowserJob) => Promise<BrowserResult>;

const WORKLOADS = Object.keys(BROWSER_WORKLOADS) as BrowserWorkload[];

/**
 * Of the pixels that show anything. Far boxes are under a pixel wide here, and WebGL and WebGPU round their edges and
 * depths differently: in the city that is 5 to 6%, nearly all at the horizon.
 */
const MOST_DIFFERENT = 0.08;
/** In 8-bit steps of one channel. Neighbouring materials are over 40 apart. */
const ROUNDING = 2;

export async function compareInBrowser(plan: BrowserPlan, measure: Measure): Promise<BrowserSection[]> {
  const sections: BrowserSection[] = [];
  for (const scene of plan.scenes) {
    for (const nodes of plan.nodes) sections.push(await runSection(plan, scene, nodes, measure));
  }
  return sections;
}

async function runSection(plan: BrowserPlan, scene: SceneName, nodes: number, measure: Measure) {
  const { browserEngines, rounds, seed, frames } = plan;
  const results = new Map(browserEngines.map((setup) => [setup, [] as BrowserResult[]]));
  const faults = new Set<string>();
  let first: { setup: BrowserSetup; result: BrowserResult } | undefined;
  for (let round = 0; round < rounds; round++) {
    for (const [setup, soFar] of results) {
      try {
        const result = await measure({ setup, scene, nodes, seed, frames });
        first ??= { setup, result };
        soFar.push(result);
        for (const problem of result.problems) faults.add(`${setup}: ${problem}`);
        for (const name of WORKLOADS) {
          const share = differentShare(result.pictures[name], first.result.pictures[name]);
          if (Number.isNaN(share)) faults.add(`${setup}, ${name}: the picture is empty`);
          if (share > MOST_DIFFERENT) {
            faults.add(
              `${setup}, ${name}: ${(share * 100).toFixed(1)}% of the picture is not as ${first.setup} drew it`,
            );
          }
        }
      } catch (error) {
        faults.add(`${setup}: ${(error as Error).message}`);
        results.delete(setup);
      }
    }
  }
  const entries = Array.from(results, ([setup, all]) => ({ setup, costs: lowestOf(all) }));
  return { scene, nodes, chromium: first?.result.chromium ?? '', entries, faults: [...faults] };
}

/** Among the pixels that are not black in both; NaN if there are none. */
function differentShare(a: Uint8Array, b: Uint8Array): number {
  let [covered, different] = [0, 0];
  for (let at = 0; at < a.length; at += 3) {
    const channels = [at, at + 1, at + 2];
    if (channels.some((i) => a[i] + b[i] > 0)) covered++;
    if (channels.some((i) => Math.abs(a[i] - b[i]) > ROUNDING)) different++;
  }
  return different / covered;
}

function lowestOf(results: readonly BrowserResult[]): BrowserResult['costs'] {
  const costs = structuredClone(results[0].costs);
  for (const name of WORKLOADS) {
    for (const figure of ['callsMs', 'threadMs'] as const) {
      costs[name][figure] = Math.min(...results.map((result) => result.costs[name][figure]));
    }
  }
  return costs;
}

function tablesOf({ entries }: BrowserSection): Table[] {
  const columns = WORKLOADS.flatMap((name) => [
    { title: `${name}, calls`, of: (costs: Record<BrowserWorkload, FrameCost>) => costs[name].callsMs },
    { title: `${name}, thread`, of: (costs: Record<BrowserWorkload, FrameCost>) => costs[name].threadMs },
  ]);
  const titles = columns.map(({ title }) => title);
  const times: Table = {
    caption: "A frame's calls by the clock, and all that the main thread does for it in CPU time, in ms:",
    header: ['Engine', 'draws', 'triangles', ...titles],
    rows: entries.map(({ setup, costs }) => [
      setup,
      costs.static.draws,
      costs.static.triangles,
      ...columns.map(({ of }) => of(costs)),
    ]),
  };
  const multiplesOf = (name: BrowserSetup): Table[] => {
    const base = entries.find(({ setup }) => setup === name);
    const others = entries.filter((entry) => entry !== base);
    if (!base || others.length === 0) return [];
    const rows = others.map(({ setup, costs }) => [setup, ...columns.map(({ of }) => of(costs) / of(base.costs))]);
    return [{ caption: `As a multiple of ${name}; below 1, the other wins:`, header: ['Engine', ...titles], rows }];
  };
  return [times, ...multiplesOf('helio'), ...multiplesOf('bridge')];
}

export function formatBrowserSection(section: BrowserSection): string {
  const { scene, nodes, chromium, faults } = section;
  return [
    `### In a browser: ${scene}, ${nodes.toLocaleString('en-US')} nodes`,
    `Chromium ${chromium}. The GPU is SwiftShader, in software, so its time is left out.`,
    ...tablesOf(section).map(formatTable),
    ...faults.map((fault) => `- **Fault:** ${fault}`),
    faults.length === 0 ? 'Every set-up drew the same pictures.' : '**These figures are void: see the faults above.**',
  ].join('\n\n');
}
