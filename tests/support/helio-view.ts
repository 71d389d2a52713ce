import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { launchChromium } from '../../scripts/launch-chromium.ts';
import { folderOf } from './cli-folder.ts';
import { usePackage } from './gpu-package.ts';

const PEERS = ['@gltf-transform/core', 'web-ifc'];

/**
 * For the tests of one file: the built package's `helio view`, in a user's project, and its page in Chromium. Without
 * `gpu`, that is as a browser that has no WebGPU.
 */
export function useHelioView({ gpu = false } = {}) {
  const projectWith = usePackage();
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium({ gpu });
  });
  afterAll(() => browser?.close());

  async function helioView(args: string[], { peers = PEERS } = {}) {
    const server = projectWith(peers).start(['view', ...args, '--port', '0', '--no-open']);
    const ended = once(server, 'exit');
    const [line] = await Promise.race([once(server.stdout, 'data'), ended]);
    const url = String(line).trim();
    const page = await browser.newPage({ viewport: { width: 1000, height: 560 } });
    onTestFinished(async () => {
      await page.close();
      server.kill();
    });
    page.setDefaultTimeout(60_000);
    /** Uncaught errors, and what the console warns of: breaches of the content security policy, invalid GPU calls. */
    const problems: string[] = [];
    page.on('pageerror', (error) => problems.push(String(error)));
    page.on('console', (message) => ['error', 'warning'].includes(message.type()) && problems.push(message.text()));
    /** The URL of each that has started. */
    const workers: string[] = [];
    page.on('worker', (worker) => workers.push(worker.url()));
    // From the start, as a key that opens a chooser could else outrun the order to intercept it.
    page.on('filechooser', () => {});
    if (!gpu) await page.addInitScript('delete Navigator.prototype.gpu');
    await page.goto(url);

    const fromMenu = async (item: string) => {
      await page.getByRole('button', { name: 'File', exact: true }).click();
      await page.getByRole('menuitem', { name: item }).click();
    };
    return {
      server,
      ended,
      url,
      page,
      problems,
      workers,
      fromMenu,
      /** Evaluates an expression in which `scene` is the open scene. */
      ask: (expression: string) => page.evaluate(`(({ scene }) => ${expression})(inspector)`),
      until: (expression: string) => untilTrue(page, expression),
      opened: (name: string) => page.locator('.document-name').getByText(name, { exact: true }).waitFor(),
      notice: (text: string | RegExp) => page.locator('.notice').filter({ hasText: text }),
      /** Drops real files and folders, as a file manager does. */
      async drop(...files: string[]) {
        const session = await page.context().newCDPSession(page);
        const data = { items: [], files, dragOperationsMask: 1 };
        for (const type of ['dragEnter', 'dragOver', 'drop']) {
          await session.send('Input.dispatchDragEvent', { type, x: 500, y: 300, data });
        }
      },
      /** The file that `act` makes the page write. */
      async download(act: () => Promise<unknown>) {
        const [file] = await Promise.all([page.waitForEvent('download'), act()]);
        const path = join(folderOf({}), file.suggestedFilename());
        await file.saveAs(path);
        return { path, name: file.suggestedFilename(), bytes: readFileSync(path) };
      },
    };
  }
  return { helioView, projectWith };
}

/** Playwright's own wait compiles its expression in the page, which the page's policy forbids. */
async function untilTrue(page, expression: string) {
  for (const end = Date.now() + 60_000; Date.now() < end; await page.waitForTimeout(40)) {
    if (await page.evaluate(`(({ scene }) => Boolean(${expression}))(inspector)`)) return;
  }
  throw new Error(`it never held that ${expression}`);
}
