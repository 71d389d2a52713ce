// All that edge-pass.ts reaches is a chunk of its own, which a page fetches when it first asks for edges.
import { HelioError } from '../../base/errors.ts';
import type { Fault, Frame } from '../device/frame.ts';
import type { SceneDraws } from '../draws/scene-draws.ts';
import type { FrameSettings } from '../settings.ts';
import type { Supplies } from '../supplies.ts';
import type { EdgePass } from './edge-pass.ts';

let Pass: typeof EdgePass | undefined;

/** A view's pass for edges, for as long as its frames ask for them. */
export class ViewEdges {
  private pass: EdgePass | null = null;
  private arrival: Promise<void> | null = null;
  private fault: Fault | null = null;

  /** Null if the frame has no edges, or has to do without. */
  passFor(frame: Frame, supplies: Supplies, scene: SceneDraws, { edges, creaseAngle }: FrameSettings): EdgePass | null {
    if (!edges) this.dispose();
    else if (Pass) this.pass ??= new Pass(supplies, scene, creaseAngle);
    else if (this.fault) frame.fail(this.fault);
    else {
      this.arrival ??= this.fetch(supplies.gpu.stats);
      frame.miss(this.arrival);
    }
    return this.pass;
  }

  dispose(): void {
    this.pass?.dispose();
    this.pass = null;
  }

  private async fetch(stats: { pipelinesPending: number }): Promise<void> {
    stats.pipelinesPending++;
    try {
      Pass = (await import('./edge-pass.ts')).EdgePass;
    } catch (cause) {
      const error = new HelioError('UNSUPPORTED', 'the code that draws edges did not load', { cause });
      this.fault = { error, reported: false };
    }
    stats.pipelinesPending--;
  }
}
