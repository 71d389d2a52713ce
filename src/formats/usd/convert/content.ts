import { makeClip } from '../../../graph/resources/clip.ts';
import { makeAnimation } from '../../../scene/animation/animation.ts';
import { importAnimationStores } from '../../../scene/animation/lazy-stores.ts';
import { ASSET_ROOT, type AssetContent, metadataStore } from '../../../scene/asset.ts';
import type { Progress } from '../../source/progress.ts';
import type { Stage } from '../compose/open-stage.ts';
import { Census, nodePrims } from './census.ts';
import { Materials } from './materials.ts';
import { Meshes } from './meshes.ts';
import { Metadata } from './metadata.ts';
import { Textures } from './textures.ts';
import { Walker } from './walker.ts';

/** Between two looks at the clock and at the caller's signal. */
const PRIMS_A_STEP = 16;

/** What a stage draws, in metres with Y up. Its animation is one clip, of this name. */
export async function convertStage(
  stage: Stage,
  name: string,
  purposes: readonly string[],
  progress: Progress,
): Promise<AssetContent> {
  const materials = new Materials();
  const meshes = new Meshes(materials);
  const unit = stage.metersPerUnit;
  const base = stage.isZUp
    ? [unit, 0, 0, 0, 0, 0, unit, 0, 0, -unit, 0, 0]
    : [unit, 0, 0, 0, 0, unit, 0, 0, 0, 0, unit, 0];
  const shared = { stage, meshes, purposes, prototypes: new Map(), metadata: new Metadata(), census: new Census() };
  const walker = new Walker(shared, nodePrims(stage.root), base);
  while (walker.advance(PRIMS_A_STEP)) await progress.pause();
  const textures = new Textures(stage);
  const built = await materials.build(textures, stage.report);

  const { nodes, tracks, skeletons } = walker;
  const clips = tracks.list.length > 0 ? [makeClip({ name, tracks: tracks.list })] : [];
  const animations = new Map(clips.map(() => [ASSET_ROOT, makeAnimation({ clips: [0], targets: tracks.targets })]));
  const moves = skeletons.skins.size + skeletons.morphs.size + animations.size > 0;
  const stores = moves ? await importAnimationStores() : {};
  const components = [
    { store: metadataStore, values: walker.metadata },
    { store: stores['helio.skin'], values: skeletons.skins },
    { store: stores['helio.morph'], values: skeletons.morphs },
    { store: stores['helio.animation'], values: animations },
  ];
  return {
    nodes: nodes.columns(),
    geometries: meshes.geometries,
    textures: textures.list,
    materials: built,
    meshes: meshes.list,
    skeletons: skeletons.list,
    clips,
    cameras: walker.cameras,
    lights: walker.lights,
    components: components.filter(({ values }) => values.size > 0),
    hidden: nodes.list.flatMap(({ hidden }, i) => (hidden ? i : [])),
  };
}
