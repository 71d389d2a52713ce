import { HelioError, type HelioErrorCode } from '../../base/errors.ts';
import type { Geometry } from '../../graph/resources/geometry.ts';
import type { Mesh } from '../../graph/resources/mesh.ts';
import { hasDisk } from '../source/disk.ts';
import type { Job, Model } from './read/read.ts';

/** The model comes last, without the geometries and meshes that came before it. */
export type Reply =
  | 'ready'
  | { done: number; total: number }
  | { geometries: readonly Geometry[]; meshes: readonly Mesh[] }
  | { model: Model }
  | { code: HelioErrorCode; detail: string };

interface Thread {
  postMessage(job: Job): void;
  terminate(): void;
}

/**
 * Reads a file in a worker of its own, whose end frees web-ifc's memory. Null if none can start, as
 * under a content security policy. `signal` must abort once the load has ended in any way.
 */
export function readInWorker(
  job: Job,
  url: URL | undefined,
  signal: AbortSignal,
  step: (done: number, total: number) => void,
): Promise<Model | null> {
  return new Promise((resolve, reject) => {
    const geometries: Geometry[] = [];
    const meshes: Mesh[] = [];
    let isReady = false;
    const receive = (reply: Reply): void => {
      if (reply === 'ready') {
        isReady = true;
        // A view would be copied with the whole of its buffer.
        const { bytes } = job;
        thread.postMessage(bytes.length < bytes.buffer.byteLength ? { ...job, bytes: new Uint8Array(bytes) } : job);
      } else if ('done' in reply) step(reply.done, reply.total);
      else if ('code' in reply) reject(new HelioError(reply.code, reply.detail));
      else if ('model' in reply) {
        const materials = reply.model.content.materials.map((material) => Object.freeze(material));
        resolve({ ...reply.model, content: { ...reply.model.content, geometries, meshes, materials } });
      } else {
        geometries.push(...reply.geometries.map((geometry) => Object.freeze(geometry)));
        meshes.push(...reply.meshes);
      }
    };
    const lose = (): void => {
      // A file that ended a worker might end this thread too.
      if (isReady)
        reject(new HelioError('LIMIT_EXCEEDED', `${job.label}: its worker stopped, perhaps for lack of memory`));
      else resolve(null);
    };
    let thread: Thread;
    try {
      thread = (hasDisk() ? startInNode : startInBrowser)(url, receive, lose);
      signal.addEventListener('abort', () => thread.terminate());
    } catch {
      resolve(null);
    }
  });
}

function startInBrowser(url: URL | undefined, receive: (reply: Reply) => void, lose: () => void): Thread {
  // Bundlers find the worker by exactly this expression.
  const worker = url
    ? new Worker(url, { type: 'module' })
    : new Worker(new URL('./ifc-worker.js', import.meta.url), { type: 'module' });
  worker.onmessage = ({ data }) => receive(data);
  worker.onerror = (event) => {
    event.preventDefault();
    lose();
  };
  return worker;
}

function startInNode(url: URL | undefined, receive: (reply: Reply) => void, lose: () => void): Thread {
  const { Worker } = process.getBuiltinModule('node:worker_threads');
  // Through a variable, or bundlers would copy the file once more, as an asset.
  const beside = import.meta.url;
  const worker = new Worker(url ?? new URL('./ifc-worker.js', beside), { execArgv: [] });
  return worker.on('message', receive).on('error', lose).on('exit', lose);
}
