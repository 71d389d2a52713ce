// The program of a worker, in a browser or in Node.
import { HelioError, quote } from '../base/errors.ts';
import { hasDisk } from '../formats/source/disk.ts';
import { arraysIn, isWorthTransferring } from './content/arrays.ts';
import { decode } from './content/decode.ts';
import type { Order, Reply } from './workers.ts';

const port = (hasDisk() ? process.getBuiltinModule('node:worker_threads').parentPort : self) as object as MessagePort;
const running = new Map<number, AbortController>();
const send = (reply: Reply, transfer: Transferable[] = []): void => port.postMessage(reply, transfer);

// On Linux alone, this lowers the one thread. At the same priority, a worker that is woken takes the core of a frame.
if (hasDisk() && process.platform === 'linux') {
  const os = process.getBuiltinModule('node:os');
  os.setPriority(Math.max(os.getPriority(), os.constants.priority.PRIORITY_BELOW_NORMAL));
}

port.addEventListener('message', async ({ data: { id, job } }: MessageEvent<Order>) => {
  running.get(id)?.abort();
  if (!job) return;
  const controller = new AbortController();
  running.set(id, controller);
  try {
    const decoded = await decode(job, controller.signal);
    const whole = arraysIn(decoded).filter(isWorthTransferring);
    send({ id, decoded }, [...new Set(whole.map(({ buffer }) => buffer as ArrayBuffer))]);
  } catch (error) {
    if (controller.signal.aborted) return;
    if (error instanceof HelioError) send({ id, code: error.code, detail: error.detail });
    else send({ id, code: 'INVALID_FILE', detail: `${quote(job.name)} failed: ${quote(String(error))}` });
  } finally {
    running.delete(id);
  }
});
send('ready');
