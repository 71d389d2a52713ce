import type { IndexedGraph } from '../../spatial/indexed-graph.ts';
import { cullerOf, type View } from '../../view/view.ts';

export const sceneOfView = (view: View): IndexedGraph => cullerOf(view).workshop.scene;
