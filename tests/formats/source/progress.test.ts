import { createServer } from 'node:http';
import { loadGltf } from 'helio-scene/gltf';
import { expect, onTestFinished, test, vi } from 'vitest';
import { GltfBuilder, sampleFile } from '../../support/gltf-builder.ts';
import { refusal } from '../../support/gltf-refusal.ts';

const file = sampleFile();

/** Serves car.gltf, and the first 10 bytes of car.bin until `finish` is called. */
async function slowServer() {
  const state = { finish: null, closed: false };
  const server = createServer(({ url }, response) => {
    if (url === '/car.gltf') return response.end(file.gltf('car.bin'));
    response.writeHead(200, { 'content-length': file.binary().length }).write(file.binary().subarray(0, 10));
    response.on('close', () => Object.assign(state, { closed: true }));
    state.finish = () => response.end(file.binary().subarray(10));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(state, { url: `http://127.0.0.1:${server.address().port}/car.gltf` });
}

const [textSize, binarySize] = [file.gltf('car.bin').length, file.binary().length];

test('progress counts the bytes of the file and its siblings as they come, then the decoding', async () => {
  const server = await slowServer();
  const told = [];
  const onProgress = (progress) => told.push(progress) && progress.loaded === textSize + 10 && server.finish();
  await loadGltf(server.url, { onProgress });
  const total = textSize + binarySize;
  expect(told).toContainEqual({ stage: 'read', loaded: textSize + 10, total });
  expect(told.findLast(({ stage }) => stage === 'read')).toEqual({ stage: 'read', loaded: total, total });
  expect(told.at(-1)).toEqual({ stage: 'decode', loaded: 2, total: 2 });
  for (const [i, { stage, loaded }] of told.entries()) {
    if (told[i - 1]?.stage === stage) expect(loaded).toBeGreaterThanOrEqual(told[i - 1].loaded);
  }
});

test('an abort rejects with its reason, and closes the download', async () => {
  const server = await slowServer();
  const controller = new AbortController();
  const onProgress = ({ loaded }) => loaded > textSize && controller.abort();
  await expect(loadGltf(server.url, { signal: controller.signal, onProgress })).rejects.toMatchObject({
    name: 'AbortError',
  });
  await vi.waitFor(() => expect(server.closed).toBe(true));
});

test('an abort does not wait for a resolver, and one made beforehand reads nothing', async () => {
  const controller = new AbortController();
  const resolve = vi.fn(() => new Promise(() => controller.abort('enough')));
  for (let round = 0; round < 2; round++) {
    await expect(loadGltf(file.gltf('car.bin'), { resolve, signal: controller.signal })).rejects.toBe('enough');
  }
  expect(resolve).toHaveBeenCalledTimes(1);
});

test('a long decoding lets a timer abort it', async () => {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 40));
  onTestFinished(() => vi.restoreAllMocks());
  const many = new GltfBuilder();
  for (let i = 0; i < 20; i++) many.show();
  const controller = new AbortController();
  const onProgress = vi.fn(({ stage }) => stage === 'decode' && setTimeout(() => controller.abort('enough')));
  await expect(loadGltf(many.glb(), { signal: controller.signal, onProgress })).rejects.toBe('enough');
  expect(onProgress.mock.lastCall[0].loaded).toBeLessThan(20);
});

test('what the listener throws ends the load, and bad options are refused', async () => {
  const onProgress = () => {
    throw new RangeError('no bar');
  };
  await expect(loadGltf(file.glb(), { onProgress })).rejects.toThrow(RangeError);
  expect(await refusal(loadGltf(file.glb(), { signal: {} }))).toContain('signal must be an AbortSignal');
  expect(await refusal(loadGltf(file.glb(), { onProgress: 1 }))).toContain('onProgress must be a function');
});
