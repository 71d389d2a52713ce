import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dracoFile, meshoptFile } from '../../support/gltf-compressed.ts';
import { usePackage } from '../../support/gpu-package.ts';

const projectWith = usePackage();

test('with nothing else installed, compressed files load, and an export names the line that installs its peer', async () => {
  const { folder, helio } = projectWith([]);
  for (const bytes of [await dracoFile(), await meshoptFile()]) {
    writeFileSync(join(folder, 'hill.glb'), bytes);
    const { stdout, stderr } = helio('inspect', 'hill.glb', '--json');
    expect([stderr, JSON.parse(stdout).triangles]).toEqual(['', 128]);
  }
  const { status, stderr } = helio('convert', 'hill.glb', 'plain.glb');
  expect([status, stderr]).toEqual([1, expect.stringMatching(/UNSUPPORTED: .*npm install @gltf-transform\/core@4\n$/)]);
});
