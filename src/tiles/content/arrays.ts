// The typed arrays of content, as they leave a worker and once they are done with.
import type { Part } from './content.ts';

let sink: MessagePort | undefined;

/** Frees the node arrays of parts that are done with. Left to the collector, they make it mark the whole heap often. */
export function discard(parts: readonly Part[]): void {
  for (const part of parts) {
    if ('positions' in part || !part.isPrivate) continue;
    for (const array of [part.parent, part.poses, part.mesh, part.colors]) {
      if (array && isWorthTransferring(array)) detach(array.buffer as ArrayBuffer);
    }
  }
}

function detach(buffer: ArrayBuffer & { transfer?(length: number): unknown }): void {
  if (buffer.transfer?.(0)) return;
  // Node 20 has no `transfer`, but frees what is sent to a closed port.
  if (!sink) {
    sink = new MessageChannel().port1;
    sink.close();
  }
  sink.postMessage(null, [buffer]);
}

/** Smaller arrays cost less to copy, and may be constants that are needed again. */
export const isWorthTransferring = ({ byteLength, buffer }: ArrayBufferView): boolean =>
  byteLength >= 4096 && byteLength === buffer.byteLength && buffer instanceof ArrayBuffer;

/** The typed arrays in some plain data. */
export function arraysIn(data: unknown): ArrayBufferView[] {
  const arrays: ArrayBufferView[] = [];
  const seen = new Set([data]);
  for (const value of seen) {
    if (ArrayBuffer.isView(value)) arrays.push(value);
    else for (const each of Object.values(value as object)) if (typeof each === 'object' && each) seen.add(each);
  }
  return arrays;
}
