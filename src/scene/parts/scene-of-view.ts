import { invalid } from '../../base/errors.ts';
import type { IndexedGraph } from '../../spatial/indexed-graph.ts';
import type { Culler } from '../../view/culler.ts';
import { View } from '../../view/view.ts';

export function sceneOfView(view: View): IndexedGraph {
  if (!(view instanceof View)) throw invalid('view', 'a view from scene.createView()', view);
  view.feed.assertLive();
  return (view.feed as Culler).workshop.scene;
}
