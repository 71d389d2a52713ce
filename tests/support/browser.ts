import { join } from 'node:path';
import { type Alias, createServer } from 'vite';
import { launchChromium } from '../../scripts/launch-chromium.ts';
import { bundledSource } from './bundled-source.ts';

const ROOT = join(import.meta.dirname, '../..');

/** Vite would make a map at each request, which for three.js takes longer than the test. */
const noSourceMaps = { name: 'no-source-maps', transform: (code: string) => ({ code, map: { mappings: '' } }) };

/** Headless Chromium, and a loopback server of the repository's source and, under /@fs/, of `folders`. */
export async function openBrowser(folders: string[] = [], alias: Alias[] = []) {
  const browser = await launchChromium();
  const server = await createServer({
    root: ROOT,
    appType: 'mpa',
    logLevel: 'error',
    plugins: [bundledSource, noSourceMaps],
    resolve: { alias },
    server: { port: 0, watch: null, hmr: false, fs: { allow: [ROOT, ...folders] } },
  });
  await server.listen();
  // Its pages share compiled scripts and shaders.
  const context = await browser.newContext();

  return {
    async openPage(path = 'tests/support/browser-page.html') {
      const page = await context.newPage();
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
