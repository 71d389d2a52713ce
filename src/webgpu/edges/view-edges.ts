import type { Frame } from '../device/frame.ts';
import { LazyCode } from '../device/lazy-code.ts';
import type { SceneDraws } from '../paths/scene-draws.ts';
import type { FrameSettings } from '../settings.ts';
import type { Supplies } from '../supplies.ts';
import type { EdgePass } from './edge-pass.ts';

/** All that edge-pass.ts reaches is fetched when a page first asks for edges. */
const edgeCode = /* @__PURE__ */ new LazyCode('edges', () => import('./edge-pass.ts'));

/** A view's pass for edges, for as long as its frames ask for them. */
export class ViewEdges {
  private pass: EdgePass | null = null;

  /** Null if the frame has no edges, or has to do without. */
  passFor(frame: Frame, supplies: Supplies, scene: SceneDraws, { edges, creaseAngle }: FrameSettings): EdgePass | null {
    if (!edges) this.dispose();
    else if (edgeCode.for(frame, supplies.gpu.stats))
      this.pass ??= new edgeCode.loaded.EdgePass(supplies, scene, creaseAngle);
    return this.pass;
  }

  dispose(): void {
    this.pass?.dispose();
    this.pass = null;
  }
}
