import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { createServer } from 'vite';
import { findChromium } from '../../scripts/set-up-chromium.ts';

const ROOT = join(import.meta.dirname, '../..');

// Without a GPU, drawing to a canvas loses the device unless all four are given.
const SOFTWARE_WEBGPU = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
];
const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
];

/** Headless Chromium, and a loopback server of the repository's source and, under /@fs/, of `folders`. */
export async function openBrowser(folders: string[] = []) {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('Chromium was not found; `npm test` installs it');
  const server = await createServer({
    root: ROOT,
    appType: 'mpa',
    logLevel: 'error',
    server: { port: 0, watch: null, hmr: false, fs: { allow: [ROOT, ...folders] } },
  });
  await server.listen();
  // Node's software driver and its libraries are not Chromium's.
  const { LD_LIBRARY_PATH: _libraries, VK_ICD_FILENAMES: _driver, ...env } = process.env;
  const browser = await chromium.launch({ executablePath, env, args: [...SOFTWARE_WEBGPU, ...OFFLINE] });

  return {
    async openPage(path = 'tests/support/browser-page.html') {
      const page = await browser.newPage();
      /** Uncaught errors and console warnings. Shader and validation errors arrive as the latter. */
      const problems: string[] = [];
      page.on('pageerror', (error) => problems.push(String(error)));
      page.on('console', (message) => ['error', 'warning'].includes(message.type()) && problems.push(message.text()));
      await page.goto(server.resolvedUrls.local[0] + path);
      /** Calls an export of a module of the repository, in the page. It is text, or vitest would rewrite the import. */
      const call = (module: string, name: string, ...args: unknown[]) =>
        page.evaluate(`import('/${module}').then((exports) => exports.${name}(...${JSON.stringify(args)}))`);
      return { page, problems, call };
    },
    async close() {
      await browser.close();
      await server.close();
    },
  };
}
