// The way from a public scene or view to what lies behind it.
import { invalid } from '../base/errors.ts';
import type { Scene } from '../scene/scene.ts';
import type { Stages } from '../scene/stages.ts';
import type { Culler } from '../view/culler.ts';
import type { View } from '../view/view.ts';

export function stagesOf(scene: Scene): Stages {
  if (typeof scene?.stages?.flush !== 'function') throw invalid('scene', 'a Scene', scene);
  scene.stages.graph.assertLive();
  return scene.stages;
}

export function cullerOf(view: View): Culler {
  if (typeof view?.feed?.refresh !== 'function') throw invalid('view', 'a view from scene.createView()', view);
  view.feed.assertLive();
  return view.feed as Culler;
}
