import { zipSync } from 'fflate';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { openBrowser } from '../../support/browser.ts';
import { layer, prim } from '../../support/usd-cases.ts';

test('a page opens a package, and packs the channels of its textures anew', async () => {
  const look = prim(
    'def Material "Look"',
    'token outputs:surface.connect = <Surface.outputs:surface>',
    prim(
      'def Shader "Surface"',
      'token info:id = "UsdPreviewSurface"',
      'float inputs:roughness.connect = <../Map.outputs:r>',
    ),
    prim('def Shader "Map"', 'token info:id = "UsdUVTexture"', 'asset inputs:file = @maps/a.png@'),
  );
  const stage = layer(`${look}\n${prim('def Cube "Box"', 'rel material:binding = </Look>')}`);
  const png = await sharp(Uint8Array.of(10, 20, 30), { raw: { width: 1, height: 1, channels: 3 } })
    .png()
    .toBuffer();
  const zip = zipSync({ 'stage.usda': new TextEncoder().encode(stage), 'maps/a.png': png });

  const browser = await openBrowser();
  onTestFinished(() => browser.close());
  const { call, problems } = await browser.openPage();
  const loaded = await call('tests/formats/usd/browser.page.ts', 'packedPixel', Array.from(zip));
  expect([loaded, problems]).toEqual([{ warnings: [], pixel: [255, 10, 255, 255] }, []]);
});
