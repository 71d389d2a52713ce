// What must hold for each version of three.js that the package claims.
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openBrowser } from '../support/browser.ts';
import { compare, expectSame } from './pictures.ts';

/** `name` is that of the package in node_modules. `call` runs an export of one of the pages here. */
export function testVersion(name: string, renderers: string[]) {
  const { version } = JSON.parse(
    readFileSync(new URL(`../../node_modules/${name}/package.json`, import.meta.url), 'utf8'),
  );
  const open = {} as Awaited<ReturnType<Awaited<ReturnType<typeof openBrowser>>['openPage']>>;
  let browser: Awaited<ReturnType<typeof openBrowser>>;
  beforeAll(async () => {
    browser = await openBrowser([], [{ find: /^three(?=\/|$)/, replacement: name }]);
    Object.assign(open, await browser.openPage());
    expect(`0.${await open.call('tests/three/studio.page.ts', 'revision')}.`).toBe(version.replace(/\d+$/, ''));
  });
  afterAll(() => browser?.close());
  const call = async (module: string, ...rest: [string, ...unknown[]]) => {
    const result = await open.call(`tests/three/${module}.page.ts`, ...rest);
    expect(open.problems.splice(0).filter((problem) => !/GPU stall due to ReadPixels/.test(problem))).toEqual([]);
    return result;
  };

  describe.each(renderers)(`three.js ${version}, %s`, (renderer) => {
    const label = `${version} ${renderer}`;

    test('mirrored and sheared nodes, blending, casters out of view, lines, layers and orders draw as they did', async () => {
      const pairs = await call('adopted', 'zoo', renderer);
      await expectSame(label, pairs);
      // Each step of the script changes the picture.
      for (let i = 1; i < pairs.length; i++)
        expect(compare(pairs[i - 1].plain, pairs[i].plain).different).toBeGreaterThan(0.02);
    });

    test('instances that come, go and move draw as they did, in post-processing too', async () => {
      await expectSame(label, await call('adopted', 'manyInstances', renderer));
    });

    test('materials with code of their own draw as they did', async () => {
      await expectSame(label, await call('adopted', 'ownShaders', renderer));
    });

    test("a scene's own colours, highlights, instance sets, lights, shadows and sections draw as built by hand", async () => {
      await expectSame(label, await call('native', 'workshop', renderer));
    });

    test("disposing of the bridge returns the renderer's counters to where they began", async () => {
      const { before, during, after } = await call('adopted', 'counters', renderer);
      expect(during.geometries).toBe(before.geometries + 3);
      expect(during.textures).toBe(before.textures + 2);
      expect(after).toEqual(before);
    });
  });

  test(`three.js ${version}: a Raycaster finds what it did, and names the node`, async () => {
    const [plain, bridged] = await call('adopted', 'rays');
    const names = new Set(plain.flat().map((hit) => hit.match(/^\D+/)[0]));
    for (const name of ['wedge', 'sheared', 'die', 'layered', 'pane', 'edges', 'strip']) expect(names).toContain(name);
    expect(bridged).toEqual(plain);
  });

  return { version, call };
}
