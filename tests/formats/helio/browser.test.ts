import { saveScene } from 'helio-scene/file';
import { expect, onTestFinished, test } from 'vitest';
import { openBrowser } from '../../support/browser.ts';
import { folderOf } from '../../support/cli-folder.ts';
import { buildVersion1 } from './version-1/build.ts';

test('a page reads each encoding by its URL, and writes the other as Node does', async () => {
  const scene = buildVersion1();
  const files = { binary: await saveScene(scene), text: await saveScene(scene, { encoding: 'text' }) };
  const folder = folderOf({ 'binary.helio': files.binary, 'text.helio': files.text });
  const browser = await openBrowser([folder]);
  onTestFinished(() => browser.close());
  const { call, problems } = await browser.openPage();
  for (const [from, to] of [
    ['binary', 'text'],
    ['text', 'binary'],
  ]) {
    const result = await call('tests/formats/helio/browser.page.ts', 'resave', `/@fs${folder}/${from}.helio`, to);
    expect(result).toEqual({ bytes: Array.from(files[to]), refusal: 'UNSUPPORTED' });
  }
  expect(problems).toEqual([]);
});
