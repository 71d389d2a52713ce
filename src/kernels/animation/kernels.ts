import { extendKernels, type Machine } from '../machine.ts';
import { ANIMATION_BINARY } from './binary.generated.ts';
import { curveTwins } from './curve-twins.ts';
import type { AnimationKernels } from './signatures.ts';
import { skinTwins } from './skin-twins.ts';

const extensions = /* @__PURE__ */ new WeakMap<Machine, { readonly kernels: AnimationKernels }>();

/** Read `kernels` anew after the heap has grown. */
export function animationKernels(machine: Machine): { readonly kernels: AnimationKernels } {
  const { heap } = machine;
  const extension =
    extensions.get(machine) ?? extendKernels(machine, ANIMATION_BINARY, { ...curveTwins(heap), ...skinTwins(heap) });
  extensions.set(machine, extension);
  return extension;
}
