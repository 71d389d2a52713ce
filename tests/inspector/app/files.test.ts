import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Scene } from 'helio-scene';
import { loadScene, saveScene } from 'helio-scene/file';
import { expect, onTestFinished, test } from 'vitest';
import { folderOf } from '../../support/cli-folder.ts';
import { GltfBuilder, splitGlb } from '../../support/gltf-builder.ts';
import { useHelioView } from '../../support/helio-view.ts';
import { groundTileset } from '../../support/tile-files.ts';

const { helioView, projectWith } = useHelioView();

/** Car (Body, …parts), each a triangle `width` wide, with the vertices in a file of their own. */
function carFiles(width = 1, parts = [], uri = 'data/car%20%231.bin') {
  const file = new GltfBuilder();
  const mesh = file.mesh({ attributes: { POSITION: file.positions([0, 0, 0, width, 0, 0, 0, 1, 0]) } });
  const children = ['Body', ...parts].map((name) => file.node({ name, mesh }));
  file.json.scene = file.add('scenes', { nodes: [file.node({ name: 'Car', children })] });
  return { 'car.gltf': file.gltf(uri), 'data/car #1.bin': file.binary() };
}

const BODY = "scene.find('car/Car/Body')";
const lift = (node = BODY) => `inspector.edit('Lift', () => scene.setPosition(${node}, [0, 5, 0]))`;

function saveByRename(path, bytes) {
  writeFileSync(`${path}.draft`, bytes);
  renameSync(`${path}.draft`, path);
}

test('the command prints its URL alone, has the system open it, and ends cleanly when it is told to', async () => {
  const opener = '#!/bin/sh\nprintf %s "$*" > "$PATH/opened"\n';
  const bin = folderOf({ 'xdg-open': opener, open: opener });
  for (const name of ['xdg-open', 'open']) chmodSync(join(bin, name), 0o755);
  const server = projectWith([]).start(['view', '--port', '0'], { PATH: bin });
  onTestFinished(() => void server.kill());
  const printed = Promise.all([server.stdout.toArray(), server.stderr.toArray()]);
  const opened = () => (existsSync(join(bin, 'opened')) ? readFileSync(join(bin, 'opened'), 'utf8') : '');
  await expect.poll(opened, { timeout: 60_000 }).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  server.kill('SIGTERM');
  expect(await once(server, 'exit')).toEqual([0, null]);
  expect((await printed).map((chunks) => chunks.join(''))).toEqual([`${opened()}\n`, '']);
});

test('a file that changes is imported again and edits stay, through renames, buffers and half-written files', async () => {
  const folder = folderOf(carFiles());
  const { ask, until, opened, notice, problems, page, server, ended } = await helioView([join(folder, 'car.gltf')]);
  await opened('car.gltf');
  await ask(lift());

  saveByRename(join(folder, 'data/car #1.bin'), carFiles(3)['data/car #1.bin']);
  await until(`scene.getWorldBounds(${BODY}).max[0] >= 3`);

  const next = carFiles(3, ['Door'])['car.gltf'];
  writeFileSync(join(folder, 'car.gltf'), next.subarray(0, next.length >> 1));
  await notice(/car.gltf was not reloaded, and the scene stays as it was\. .*JSON/).waitFor();
  expect(await ask('scene.nodeCount')).toBe(3);
  writeFileSync(join(folder, 'car.gltf'), next);
  await notice('Reloaded car.gltf: 1 node added').waitFor();
  expect(await notice('was not reloaded').count()).toBe(0);
  await page.getByRole('treeitem', { name: 'Car', exact: true }).waitFor();
  expect(await ask(`[scene.getPosition(${BODY}), inspector.history.undoLabels]`)).toEqual([[0, 5, 0], ['Lift']]);
  expect(problems).toEqual([]);

  server.kill('SIGINT');
  expect(await ended).toEqual([0, null]);
  await page.getByText('Not live').waitFor();
});

test('a sublayer that is gone for a while costs no edit, and a saved scene asks before it drops one', async () => {
  const layer = (x) => `#usda 1.0\ndef Cube "Crate" {\n double size = ${x}\n}\n`;
  const folder = folderOf({
    'stage.usda': '#usda 1.0\n(\n metersPerUnit = 1\n subLayers = [@parts/crate.usda@]\n)\n',
    'parts/crate.usda': layer(2),
  });
  const { ask, until, opened, notice, page, download, drop } = await helioView([join(folder, 'stage.usda')]);
  const CRATE = "scene.findById('/Crate')";
  await opened('stage.usda');
  await ask(lift(CRATE));
  rmSync(join(folder, 'parts/crate.usda'));
  await notice(/was not reloaded.*crate\.usda/).waitFor();
  writeFileSync(join(folder, 'parts/crate.usda'), layer(8));
  await until(`scene.getWorldBounds(${CRATE}).max[1] >= 5 + 4`);

  const { path, bytes } = await download(() => page.keyboard.press('Control+s'));
  await drop(path);
  await opened('stage.helio');
  const changed = await loadScene(bytes);
  const rewrite = async (name) => {
    changed.createNode({ name });
    saveByRename(path, await saveScene(changed));
  };
  await ask(`inspector.selection.set([${CRATE}])`);
  await rewrite('First');
  await until("scene.find('First')");
  expect(await ask('scene.getName(inspector.selection.active)')).toBe('Crate');
  await ask(lift("scene.find('First')"));
  await rewrite('Second');
  await notice('has changed on disk').getByRole('button', { name: 'Reload' }).click();
  await page.getByRole('button', { name: 'Discard' }).click();
  await until("scene.find('Second')");
});

test('what cannot be opened is told in plain words, and leaves the scene as it was', async () => {
  const top = folderOf({
    'here/car.gltf': carFiles(1, [], '../data/car%20%231.bin')['car.gltf'],
    ...carFiles(),
    '<img src=x>.txt': 'notes',
    'house.txt': "ISO-10303-21;\nHEADER;FILE_SCHEMA(('IFC4'));ENDSEC;\nDATA;\nENDSEC;\nEND-ISO-10303-21;\n",
    'cut.glb': new GltfBuilder().show().glb().subarray(0, 60),
  });
  const { ask, opened, notice, page, drop, fromMenu } = await helioView([join(top, 'here/car.gltf')], { peers: [] });
  await notice(
    /car.gltf could not be opened\..*outside its folder\. Give "helio view" a folder that holds them all/,
  ).waitFor();

  const pick = async (...names) => {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.keyboard.press('Control+o')]);
    await chooser.setFiles(names.map((name) => join(top, name)));
  };
  await pick('car.gltf');
  await notice(/"data\/car%20%231.bin" was not found.*Open it together with/).waitFor();
  await pick('data/car #1.bin', 'car.gltf');
  await page.getByRole('treeitem', { name: 'Car', exact: true }).waitFor();
  await drop(join(top, 'cut.glb'));
  await notice(/cut.glb could not be opened\. The file is truncated/).waitFor();
  await drop(join(top, '<img src=x>.txt'));
  await notice('<img src=x>.txt could not be opened. Its format is unknown').waitFor();
  await opened('car.gltf');
  expect(await ask('scene.nodeCount')).toBe(3);

  await fromMenu('Export as .glb');
  await notice('npm install @gltf-transform/core').waitFor();
  await drop(join(top, 'house.txt'));
  await notice(/"web-ifc", which is not installed; run: npm install web-ifc/).waitFor();

  await drop(top);
  await page.getByRole('combobox', { name: 'Choose the file to open' }).fill('here');
  await page.keyboard.press('Enter');
  await page.getByText('Live', { exact: true }).waitFor();
  expect(await ask(`scene.getName(${BODY})`)).toBe('Body');
});

test('unsaved work is asked about, and what is saved and exported holds the file and the edits alone', async () => {
  const folder = folderOf({ ...carFiles(), 'other.helio': await saveScene(new Scene()) });
  const { ask, opened, page, problems, download, drop, fromMenu } = await helioView([join(folder, 'car.gltf')]);
  const guardsUnload = () => ask("!dispatchEvent(new Event('beforeunload', { cancelable: true }))");
  await opened('car.gltf');
  await ask(lift());
  expect([await guardsUnload(), await ask('inspector.undo()'), await guardsUnload()]).toEqual([true, undefined, false]);
  await ask('inspector.redo()');

  const exported = await download(() => fromMenu('Export as .glb'));
  const { nodes, cameras } = splitGlb(exported.bytes).json;
  expect([exported.name, cameras, await guardsUnload()]).toEqual(['car.glb', undefined, true]);
  expect(nodes).toMatchObject([{ name: 'car' }, { name: 'Car' }, { name: 'Body', translation: [0, 5, 0] }]);

  const question = page.getByRole('dialog', { name: 'Save your edits?' });
  await drop(join(folder, 'other.helio'));
  await question.getByRole('button', { name: 'Cancel' }).click();
  await drop(join(folder, 'other.helio'));
  const saved = await download(() => question.getByRole('button', { name: 'Save' }).click());
  await opened('other.helio');
  const scene = await loadScene(saved.bytes);
  expect([saved.name, scene.nodeCount, scene.lights.count, scene.cameras.count]).toEqual(['car.helio', 3, 0, 0]);
  expect([scene.getPosition(scene.find('car/Car/Body')), await guardsUnload()]).toEqual([[0, 5, 0], false]);
  expect(problems).toEqual([]);
});

test('a tileset streams around the camera, served or dropped', async () => {
  const folder = folderOf(groundTileset());
  const { ask, until, opened, problems, drop, workers } = await helioView([folder]);
  const SHOWN = `Array.from(chunksOf(scene).nodes()).filter((cell) => chunksOf(scene).get(cell).attached).map((cell) => scene.getName(cell))`;
  const fly = async () => {
    await ask('inspector.view.setCamera({ position: [32, 1e5, -32], target: [32, 0, -33] })');
    await until(`${SHOWN}.join() === '0-0-0.glb'`);
    await ask('inspector.view.setCamera({ position: [4, 3, -3], target: [4, 0, -4] })');
    await until(`${SHOWN}.includes('2-0-0.glb')`);
  };
  await opened('tileset.json');
  await ask("import('/app/chunks.js').then(({ chunksOf }) => void Object.assign(window, { chunksOf }))");
  await fly();
  expect(workers).toContainEqual(expect.stringMatching(/tiles-worker\.js$/));
  await drop(folder);
  await until(`scene.find('${basename(folder)}/Tiles')`);
  await fly();
  expect([await ask('inspector.history.revision'), problems]).toEqual([0, []]);
});

test('with no WebGPU the page says so, and the gallery, the tree and explain work at 1,000,000 nodes', async () => {
  const { ask, until, opened, page, problems, fromMenu } = await helioView([]);
  const fetched = () => ask("performance.getEntriesByType('resource').map(({ name }) => name).join()");
  const choose = (title) => page.getByRole('dialog', { name: 'Gallery' }).getByRole('button', { name: title }).click();
  await page.locator('.gallery img').first().waitFor();
  expect(await fetched()).not.toMatch(/\/(metropolis|garage|gearbox|tiles|usd|ifc)/);

  await choose('Garage');
  await opened('Garage');
  await page
    .getByText(/WebGPU/)
    .first()
    .waitFor();
  await fromMenu('Gallery');
  await choose('Metropolis');
  await page.getByRole('dialog', { name: 'Opening Metropolis' }).getByText('Building').waitFor();
  await page.keyboard.press('Escape');
  await page.locator('progress').waitFor({ state: 'detached' });
  expect(await ask("scene.find('Garage_Root/Car_Rig') !== null")).toBe(true);

  for (const title of ['City corner', 'Gearbox', 'Beacons', 'Buoys', 'Shoal', 'Island', 'Metropolis']) {
    await fromMenu('Gallery');
    await choose(title);
    await opened(title);
  }
  expect([await ask('scene.nodeCount'), page.url()]).toEqual([1_000_000, expect.stringMatching(/#metropolis$/)]);
  const CAR = "scene.find('City/Traffic/Street 1/Car')";
  await until(`scene.getPosition(${CAR})[0] !== ${await ask(`scene.getPosition(${CAR})[0]`)}`);

  await page.getByRole('treeitem', { name: 'City', exact: true }).click();
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('Shift+ArrowRight');
  await page.keyboard.press('End');
  await until("scene.getPath(inspector.selection.active) === 'City/District J10/Block 100/Lamp[3]'");
  expect(await page.getByRole('treeitem').count()).toBeLessThan(40);
  await page.getByRole('tab', { name: 'Why?' }).click();
  await page.getByRole('tabpanel', { name: 'Why?' }).getByText('outside-frustum').first().waitFor();
  expect([await page.locator('.notice').count(), problems]).toEqual([0, []]);
});
