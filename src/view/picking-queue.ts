import type { Culler } from './culler.ts';
import { RenderQueue } from './render-queue.ts';

const built = new WeakMap<Culler, { queue: RenderQueue; cullCount: number }>();

/** Built when first asked for after a cull, from the colour passes' list and levels. The view must not be stale. */
export function pickingQueueOf(culler: Culler): RenderQueue {
  const { workshop, color, eye, cullCount } = culler;
  const picking = built.get(culler) ?? start(culler);
  if (picking.cullCount !== cullCount) {
    workshop.tally.count(color.list);
    picking.queue.build(color.list, eye);
    picking.cullCount = cullCount;
  }
  return picking.queue;
}

function start(culler: Culler) {
  const picking = { queue: new RenderQueue(culler.workshop, 'picking'), cullCount: -1 };
  built.set(culler, picking);
  culler.disposal.add(() => picking.queue.dispose());
  return picking;
}
