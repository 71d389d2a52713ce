import { loadGltf } from 'helio-scene/gltf';
import { describe, expect, test } from 'vitest';
import { GltfBuilder, glbBytes, jsonBytes, sampleFile } from '../../support/gltf-builder.ts';
import { refusal } from '../../support/gltf-refusal.ts';

describe('containers and encodings', () => {
  const file = sampleFile();
  const text = file.gltf().toString();
  const withExtraChunk = Buffer.concat([file.glb(), Buffer.from('\x04\0\0\0XTRAabcd', 'latin1')]);
  withExtraChunk.writeUInt32LE(withExtraChunk.length, 8);
  const zeroPadded = (copyright) =>
    glbBytes({ ...file.document(null), asset: { version: '2.0', copyright } }, file.binary(), 0);

  test.each([
    ['GLB', file.glb()],
    ['GLB padded with zeros', zeroPadded('a')],
    ['GLB padded with other zeros', zeroPadded('ab')],
    ['GLB with an unknown chunk', withExtraChunk],
    ['GLB with bytes after its end', Buffer.concat([file.glb(), Buffer.alloc(21, 7)])],
    ['GLB with an embedded buffer', glbBytes(file.document())],
    ['a byte-order mark', Buffer.from(`\ufeff${text}`)],
    ['white space', Buffer.from(`\r\n ${JSON.stringify(file.document(), null, '\t').replaceAll('\n', '\r\n')}\n`)],
    ['UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
    ['Latin-1', Buffer.from(text, 'latin1')],
    [
      'words in another case',
      Buffer.from(text.replace('"MASK"', '" mask"').replace(':"perspective"', ':"Perspective"')),
    ],
    ['NaN where nothing reads it', Buffer.from(text.replace('"count"', '"min":[NaN,-Infinity],"count"'))],
    ['whole numbers with a fraction', Buffer.from(text.replace(/"(count|mesh|mode)":(\d+)/g, '"$1":$2.0'))],
  ])('%s gives what plain JSON gives', async (_, bytes) => {
    const { content } = await loadGltf(bytes);
    expect(content.nodes.names[0]).toBe('Café');
    expect(content).toEqual((await loadGltf(file.gltf())).content);
  });

  test('a bare Infinity is no far plane, and a bare NaN is refused where a number is needed', async () => {
    const { content } = await loadGltf(
      Buffer.from(text.replace('"zfar":50', '"zfar": Infinity').replace('Eye', 'NaN')),
    );
    expect([content.cameras[0].far, content.nodes.names[2]]).toEqual([Infinity, 'NaN']);
    expect(await refusal(loadGltf(Buffer.from(text.replace('[1.5,', '[NaN,'))))).toContain('/nodes/0/translation');
  });

  test('what is not glTF is named by how it begins', async () => {
    expect(await refusal(loadGltf(Buffer.from('<!DOCTYPE html>')))).toContain('begins with "<!DOCTYPE html>"');
    expect(await refusal(loadGltf(jsonBytes({ name: 'package' })))).toContain('is not glTF');
  });
});

describe('versions', () => {
  const load = (asset) => loadGltf(jsonBytes({ asset, nodes: [{}] }));

  test.each([{ version: '2.1' }, { version: 2 }, { version: '2.3', minVersion: '2.0' }])('%j loads', async (asset) => {
    expect((await load(asset)).content.nodes.count).toBe(1);
  });

  test.each([{ version: '1.0' }, { version: '3.0' }, { version: '2.1', minVersion: '2.1' }])(
    '%j is unsupported',
    async (asset) => expect(await refusal(load(asset))).toMatch(/^UNSUPPORTED: .*version/),
  );

  test('so is the first GLB container', async () => {
    const bytes = sampleFile().glb();
    bytes.writeUInt32LE(1, 4);
    expect(await refusal(loadGltf(bytes))).toMatch(/^UNSUPPORTED: .*GLB version 1/);
  });
});

describe('what is not read', () => {
  test('required extensions are refused by name', async () => {
    const file = new GltfBuilder().show();
    file.json.extensionsRequired = ['KHR_materials_unlit', 'ACME_warp', 'ACME_fold'];
    expect(await refusal(loadGltf(file.glb(), { name: 'car.glb' }))).toBe(
      'UNSUPPORTED: car.glb: /extensionsRequired: the file requires "ACME_warp", "ACME_fold", which are not read; export without them',
    );
  });

  test('unlit materials and quantisation are read, even when required', async () => {
    const file = new GltfBuilder();
    file.json.extensionsUsed = file.json.extensionsRequired = ['KHR_materials_unlit', 'KHR_mesh_quantization'];
    file.show({ material: file.add('materials', { extensions: { KHR_materials_unlit: {} } }) });
    const asset = await loadGltf(file.glb());
    expect([asset.content.materials[0].unlit, asset.warnings]).toEqual([true, []]);
  });

  test('optional extensions, declared or not, are each reported once', async () => {
    const file = new GltfBuilder().show().show();
    for (const node of file.json.nodes) node.extensions = { ACME_declared: {}, ACME_undeclared: {} };
    file.json.extensionsUsed = ['ACME_declared'];
    const { warnings } = await loadGltf(file.glb());
    expect(warnings).toEqual([expect.stringContaining('ACME_declared'), expect.stringContaining('ACME_undeclared')]);
  });
});
