import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, createLogger } from 'vite';
import { expect, test } from 'vitest';
import { usePackage } from '../support/gpu-package.ts';

const projectWith = usePackage();

test.each([[[]], [['webgpu', 'sharp']]])(
  'a page bundles without a warning or any of Node, with %j installed',
  async (peers) => {
    const { folder } = projectWith(peers);
    const input = join(folder, 'page.js');
    writeFileSync(input, "import { createRenderer } from 'helio-scene/webgpu'; createRenderer().then(console.log);");
    const warnings = [];
    const warn = (message) => warnings.push(message);
    const { output } = await build({
      root: folder,
      configFile: false,
      customLogger: { ...createLogger('silent'), warn, warnOnce: warn },
      build: { write: false, rolldownOptions: { input } },
    });
    expect(warnings).toEqual([]);
    // The KTX2 transcoder, and the code that draws rows or edges, are fetched when a scene needs them.
    expect(output.filter(({ isDynamicEntry }) => isDynamicEntry)).toHaveLength(3);
    expect(output.filter(({ code }) => code.includes('placeEdge'))).toMatchObject([{ isDynamicEntry: true }]);
    expect(output.filter(({ code }) => code.includes('labelAtlas'))).toMatchObject([{ isDynamicEntry: true }]);
    expect(output[0].code).toContain('@vertex');
    expect(output.map(({ code }) => code).join()).not.toMatch(/dawn\.node|libvips|["'`]node:/);
  },
);

test('importing the renderer in Node loads no peer and adds no global', () => {
  const script = `
    const before = Object.getOwnPropertyNames(globalThis);
    const { createRenderer } = await import('helio-scene/webgpu');
    console.log(Object.getOwnPropertyNames(globalThis).length - before.length);
    await createRenderer().catch((error) => console.log(error.message));`;
  const { stdout } = projectWith([]).node(['--input-type=module', '--eval', script]);
  expect(stdout).toMatch(/^0\nUNSUPPORTED: .*npm install webgpu@0\.6\.2\n$/);
});
