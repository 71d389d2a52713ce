import { test } from 'vitest';
import { testVersion } from './in-browser.ts';
import { expectSame } from './pictures.ts';

const RENDERERS = ['WebGLRenderer', 'WebGPURenderer'];
const { call } = testVersion('three', RENDERERS);

test.each(RENDERERS)('%s draws the city corner, adopted or not, as it draws it plain', async (renderer) => {
  await expectSame(`corner ${renderer}`, await call('corner', 'cityCorner', renderer));
});
