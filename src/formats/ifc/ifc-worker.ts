// The program of the worker that reads one file, in a browser or in Node.
import { HelioError } from '../../base/errors.ts';
import { hasDisk } from '../source/disk.ts';
import { type Job, readIfc } from './read/read.ts';
import type { Reply } from './thread.ts';

/** Between two reports of progress. */
const REPORT_MS = 50;
/** A page takes in this many geometries and meshes in a few milliseconds, and may then draw a frame. */
const BATCH = 256;

const port = (hasDisk() ? process.getBuiltinModule('node:worker_threads').parentPort : self) as object as MessagePort;
const send = (reply: Reply, arrays: (ArrayBufferView | null | undefined)[] = []): void =>
  port.postMessage(reply, [...new Set(arrays.flatMap((array) => (array?.buffer as ArrayBuffer) ?? []))]);

port.addEventListener('message', async ({ data: job }: MessageEvent<Job>) => {
  try {
    let toldAt = -Infinity;
    const model = await readIfc(job, (done, total) => {
      if (performance.now() - toldAt < REPORT_MS) return;
      toldAt = performance.now();
      send({ done, total });
    });
    const { content, descriptions } = model;
    for (let at = 0; at < Math.max(content.geometries.length, content.meshes.length); at += BATCH) {
      const geometries = content.geometries.slice(at, at + BATCH);
      const arrays = geometries.flatMap(({ positions, indices }) => [positions, indices]);
      send({ geometries, meshes: content.meshes.slice(at, at + BATCH) }, arrays);
    }
    const arrays = [content.nodes.poses, descriptions?.index.text, descriptions?.index.records];
    send({ model: { ...model, content: { ...content, geometries: [], meshes: [] } } }, arrays);
  } catch (error) {
    if (error instanceof HelioError) send({ code: error.code, detail: error.detail });
    else
      send({ code: error instanceof RangeError ? 'LIMIT_EXCEEDED' : 'INVALID_FILE', detail: `${job.label}: ${error}` });
  }
});
send('ready');
