import type { Camera } from '../../graph/components/camera.ts';
import type { Geometry } from '../../graph/resources/geometry.ts';
import type { Mesh } from '../../graph/resources/mesh.ts';
import { animationStore } from '../../scene/animation/animator.ts';
import { morphStore, skinStore } from '../../scene/animation/deform-stores.ts';
import type { Morph } from '../../scene/animation/deform-values.ts';
import { ASSET_ROOT, type AssetContent, type AssetNodes } from '../../scene/asset.ts';
import type { Progress } from '../source/progress.ts';
import type { Accessors } from './accessors.ts';
import { Animations } from './animations.ts';
import type { Budget } from './budget.ts';
import { ChannelTargets } from './channel-targets.ts';
import type { Document } from './document.ts';
import type { Materials } from './materials.ts';
import { PRIMITIVE_BYTES } from './meshes.ts';
import { readMorphs } from './morphs.ts';
import type { SceneNodes } from './nodes.ts';
import { Places } from './places.ts';
import { Skins } from './skins.ts';

/** A file's skins, morph weights and animations. Plan it after the meshes, whose materials the animations refer to. */
export class Motion {
  private readonly nodes: AssetNodes;
  private readonly skins: Skins;
  private readonly morphs: ReadonlyMap<number, Morph>;
  private readonly animations: Animations;
  private readonly spend: (bytes: number) => void;

  constructor(
    document: Document,
    accessors: Accessors,
    materials: Materials,
    budget: Budget,
    scene: Pick<SceneNodes, 'nodes' | 'usedMeshes'>,
  ) {
    const { nodes, usedMeshes } = scene;
    const places = new Places(document, nodes);
    this.nodes = nodes;
    this.spend = (bytes) => budget.spend(bytes, document.root.member('nodes', {}));
    this.skins = new Skins(document, accessors, nodes, places, budget);
    this.morphs = readMorphs(document, nodes, usedMeshes, places, budget);
    const targets = new ChannelTargets(document, nodes, places, materials, this.morphs);
    this.animations = new Animations(document, accessors, targets, budget);
  }

  /** How many steps of progress `decode` makes. */
  get steps(): number {
    return this.animations.plans.length;
  }

  async decode(
    progress: Progress,
    meshes: readonly Mesh[],
    geometries: readonly Geometry[],
    cameras: readonly Camera[],
  ): Promise<Pick<AssetContent, 'skeletons' | 'clips' | 'components'>> {
    const { nodes, skins, morphs, animations } = this;
    this.admitDeformed(meshes, geometries);
    const skeletons = skins.build(meshes, geometries);
    const clips = await progress.map(animations.plans, (plan) =>
      animations.decode(plan, (place) => cameras[nodes.camera[place]]),
    );
    const components = [
      { store: skinStore, values: skins.values },
      { store: morphStore, values: morphs },
      {
        store: animationStore,
        values: new Map(clips.length > 0 ? [[ASSET_ROOT, animations.component()]] : []),
      },
    ];
    return { skeletons, clips, components: components.filter(({ values }) => values.size > 0) };
  }

  /** A node that is deformed has draws of its own, and a scene goes through a mesh's vertices once for each skin. */
  private admitDeformed(meshes: readonly Mesh[], geometries: readonly Geometry[]): void {
    const { nodes, skins, morphs } = this;
    const rigs = new Set<string>();
    for (const place of new Set([...skins.values.keys(), ...morphs.keys()])) {
      const { primitives } = meshes[nodes.mesh[place]];
      this.spend(primitives.length * PRIMITIVE_BYTES);
      const rig = `${skins.values.get(place)?.skeleton} ${primitives.map(({ geometry }) => geometry)}`;
      if (rigs.has(rig)) continue;
      rigs.add(rig);
      for (const { geometry } of primitives)
        this.spend(geometries[geometry].vertexCount * (1 + geometries[geometry].morphTargets.length));
    }
  }
}
