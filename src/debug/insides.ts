// The way from a public scene to what lies behind it.
import { graphOf } from '../scene/graph-of.ts';
import type { Scene } from '../scene/scene.ts';
import type { Stages } from '../scene/stages.ts';

export function stagesOf(scene: Scene): Stages {
  graphOf(scene).assertLive();
  return scene.stages;
}
