// The way from a public scene to what lies behind it.
import { invalid } from '../base/errors.ts';
import type { Scene } from '../scene/scene.ts';
import type { Stages } from '../scene/stages.ts';

export function stagesOf(scene: Scene): Stages {
  if (typeof scene?.stages?.flush !== 'function') throw invalid('scene', 'a Scene', scene);
  scene.stages.graph.assertLive();
  return scene.stages;
}
