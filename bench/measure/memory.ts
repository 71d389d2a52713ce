/**
 * Starts counting, and returns a function that gives the bytes retained since. Needs `--expose-gc`.
 *
 * Node reports a WebAssembly memory as external, with its growth, unless it is shared. Shared ones are
 * therefore noted as they are made, and added.
 */
export function watchMemory(): () => number {
  const collect = globalThis.gc;
  if (!collect) throw new Error('memory is measured after a collection: run Node with --expose-gc');
  const shared: WeakRef<WebAssembly.Memory>[] = [];
  WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
    construct(Memory, [descriptor]: [WebAssembly.MemoryDescriptor]) {
      const memory = new Memory(descriptor);
      if (descriptor.shared) shared.push(new WeakRef(memory));
      return memory;
    },
  });
  const retained = () => {
    // The buffers that one collection finds dead are still counted until the next.
    collect();
    collect();
    const { heapUsed, external } = process.memoryUsage();
    return shared.reduce((sum, memory) => sum + (memory.deref()?.buffer.byteLength ?? 0), heapUsed + external);
  };
  const before = retained();
  return () => retained() - before;
}
