// The way in for the functions that take a scene. All refuse anything else.
import { invalid } from '../base/errors.ts';
import type { Graph } from '../graph/graph.ts';
import type { Scene } from './scene.ts';
import type { Stages } from './stages.ts';

export function stagesOf(scene: Scene): Stages {
  if (!scene?.stages?.graph) throw invalid('scene', 'a Scene', scene);
  return scene.stages;
}

export const graphOf = (scene: Scene): Graph => stagesOf(scene).graph;

export const checkScene = (scene: Scene): Scene => stagesOf(scene) && scene;

/** It refuses one that was disposed of, too. */
export function liveStagesOf(scene: Scene): Stages {
  graphOf(scene).assertLive();
  return scene.stages;
}
