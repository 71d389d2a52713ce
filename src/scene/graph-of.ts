// The way in for the functions that take a scene. Both refuse anything else.
import { invalid } from '../base/errors.ts';
import type { Graph } from '../graph/graph.ts';
import type { Scene } from './scene.ts';
import type { Stages } from './stages.ts';

export function stagesOf(scene: Scene): Stages {
  if (!scene?.stages?.graph) throw invalid('scene', 'a Scene', scene);
  return scene.stages;
}

export const graphOf = (scene: Scene): Graph => stagesOf(scene).graph;
