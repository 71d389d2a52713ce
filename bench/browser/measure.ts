import sharp from 'sharp';
import { launchChromium } from '../../scripts/launch-chromium.ts';
import { median } from '../measure/sample.ts';
import type { SceneName } from '../worlds/scenes.ts';
import type { Bench, BrowserSetup } from './page.ts';

/** The share of the nodes that each moves. The camera always does. */
export const BROWSER_WORKLOADS = { static: 0, move1: 0.01 };
export type BrowserWorkload = keyof typeof BROWSER_WORKLOADS;

export interface BrowserJob {
  setup: BrowserSetup;
  scene: SceneName;
  nodes: number;
  seed: number;
  /** How many are timed for each workload. */
  frames: number;
}

export interface FrameCost {
  /** The median, by the clock, of a frame's calls. It includes any time for which they block. */
  callsMs: number;
  /** The mean CPU time of the main thread for a frame, with the browser's own tasks and garbage collection. */
  threadMs: number;
  draws: number;
  triangles: number;
}

export interface BrowserResult {
  chromium: string;
  costs: Record<BrowserWorkload, FrameCost>;
  /** The pixels of each workload's last frame. */
  pictures: Record<BrowserWorkload, Uint8Array>;
  /** Errors and warnings of the page. */
  problems: string[];
}

/** The first frames of a motion are spent compiling, and in helio moving nodes to the dynamic index. */
const WARM_FRAMES = 8;
const REHEARSALS_PER_FRAME = 15;
/** Chromium says so of `finish`, which is not timed. */
const HARMLESS = /GPU stall due to ReadPixels/;

/** Runs one set-up in a browser of its own. */
export async function measureInBrowser(url: string, job: BrowserJob): Promise<BrowserResult> {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 400, height: 240 } });
    const result = { chromium: browser.version(), costs: {}, pictures: {}, problems: [] as string[] } as BrowserResult;
    page.on('pageerror', (error) => result.problems.push(String(error)));
    page.on('console', (message) => {
      if (/error|warning/.test(message.type()) && !HARMLESS.test(message.text())) result.problems.push(message.text());
    });
    await page.goto(url);
    const call = <Name extends keyof Bench>(name: Name, ...args: Parameters<Bench[Name]>) =>
      page.evaluate<Awaited<ReturnType<Bench[Name]>>>(`bench.${name}(...${JSON.stringify(args)})`);
    const session = await page.context().newCDPSession(page);
    await session.send('Performance.enable', { timeDomain: 'threadTicks' });
    const threadMs = async () => {
      const { metrics } = await session.send('Performance.getMetrics');
      return (metrics.find(({ name }) => name === 'ThreadTime')?.value ?? Number.NaN) * 1000;
    };

    const { setup, scene, nodes, seed, frames } = job;
    await call('open', setup, scene, nodes, seed, frames * REHEARSALS_PER_FRAME);
    for (const name of Object.keys(BROWSER_WORKLOADS) as BrowserWorkload[]) {
      await call('plan', BROWSER_WORKLOADS[name], WARM_FRAMES + frames + 1);
      await session.send('HeapProfiler.collectGarbage');
      await call('run', WARM_FRAMES);
      const before = await threadMs();
      const times = await call('run', frames);
      const spent = (await threadMs()) - before;
      const { picture, ...counts } = await call('capture');
      result.costs[name] = { callsMs: median(times), threadMs: spent / frames, ...counts };
      const png = Buffer.from(picture.slice(picture.indexOf(',') + 1), 'base64');
      result.pictures[name] = await sharp(png).removeAlpha().raw().toBuffer();
    }
    return result;
  } finally {
    await browser.close();
  }
}
