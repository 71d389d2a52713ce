// What a view knows of chunks. These are types alone; the code is in scene/chunks, and comes only with the imports
// that make chunks.
import type { NodeHandle } from '../base/handles.ts';
import type { Drawable } from '../graph/drawable.ts';
import type { Culler } from './culler.ts';
import type { Stop } from './explain/explanation.ts';
import type { Subject } from './explain/scene-stages.ts';
import type { ViewSettings } from './view-options.ts';
import type { Viewpoint } from './viewpoint.ts';
import type { VisibilityList } from './visibility-list.ts';

export interface ChunkFeed {
  /** Adds the content or the proxy of each chunk that the workshop's walk, which is aimed already, reaches. */
  gather(list: VisibilityList, eye: Viewpoint, settings: ViewSettings): void;
  /** The proxy that the colour passes draw at `root`, if they do. */
  drawnProxy(culler: Culler, root: NodeHandle): Drawable | null;
  /** Corrects what the stage `index` found of the node as if it were in no chunk. */
  explainIndex(subject: Subject, found: string): string | Stop;
  /** Null unless a chunk around the node is out of view, or is drawn as its proxy. */
  explainVisibility(subject: Subject): string | Stop | null;
  /** Null unless a proxy stands in for the node. */
  explainLod(subject: Subject): Stop | null;
}
