// The program of a worker, in a browser or in Node. It serves one memory, and gets its kernels with it.
import { hasDisk } from '../formats/source/disk.ts';
import type { ThreadKernels } from '../kernels/threads/signatures.ts';
import { Board } from './board.ts';
import type { Assignment } from './crew.ts';

const port = (hasDisk() ? process.getBuiltinModule('node:worker_threads').parentPort : self) as object as MessagePort;

port.addEventListener('message', ({ data: { module, memory, words, thread } }: MessageEvent<Assignment>) => {
  const { runTask } = new WebAssembly.Instance(module, { env: { memory } }).exports as object as ThreadKernels;
  const board = new Board(words);
  let knownBytes = 0;
  board.join(thread);
  port.postMessage('joined');
  board.serve((job, task) => {
    if (board.heapBytes > knownBytes) {
      knownBytes = board.heapBytes;
      // An engine may tell a thread late that another has grown the memory. This asks.
      memory.grow(0);
    }
    runTask(job, task, thread);
  }, thread);
});
