import { expect, test } from 'vitest';
import { peerDependencies } from '../../package.json' with { type: 'json' };
import { testVersion } from './in-browser.ts';

const { version } = testVersion('three-oldest', ['WebGLRenderer']);

test('it is the oldest that the package claims', () => {
  expect(`>=${version}`).toBe(`${peerDependencies.three}.0`);
});
