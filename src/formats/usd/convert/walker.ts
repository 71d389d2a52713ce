// Walks a tree of prims, and makes nodes of them.
import { type Affine, IDENTITY, invertAffine, largestScale } from '../../../base/affine.ts';
import { HelioError, quote } from '../../../base/errors.ts';
import type { JsonObject } from '../../../base/json.ts';
import { type Camera, makeCamera } from '../../../graph/components/camera.ts';
import { type Light, makeLight } from '../../../graph/components/light.ts';
import { DraftNodes } from '../../draft-nodes.ts';
import type { Stage } from '../compose/open-stage.ts';
import type { Prim } from '../compose/prim.ts';
import { type Census, nodePrims } from './census.ts';
import { Deformer } from './deformer.ts';
import { isDrawn, type Meshes } from './meshes.ts';
import type { Metadata } from './metadata.ts';
import { isLight, readCamera, readLight } from './optics.ts';
import { addInstances, flatten, type Prototype } from './point-instancer.ts';
import { Skeletons } from './skeletons.ts';
import { Tracks } from './tracks.ts';
import { chain, readTransform, still, type Timed } from './transform.ts';

/** Of point instancers whose prototypes hold others. */
const MAX_INSTANCER_DEPTH = 32;
const GROUPS = ['', 'Xform', 'Scope', 'SkelRoot'];

/** What the walks of a stage and of its prototypes share. */
export interface Walking {
  readonly stage: Stage;
  readonly meshes: Meshes;
  readonly purposes: readonly string[];
  /** Null while it is being made. */
  readonly prototypes: Map<Prim, Prototype | null>;
  readonly metadata: Metadata;
  readonly census: Census;
}

/** What a prim takes from its parent. */
interface Above {
  readonly node: number;
  readonly world: Timed<Affine>;
  readonly purpose: string;
  /** False among the prototypes below a point instancer. */
  readonly draws: boolean;
  readonly inSkelRoot: boolean;
}

export class Walker {
  readonly nodes = new DraftNodes();
  readonly tracks: Tracks;
  readonly skeletons: Skeletons;
  readonly cameras: Camera[] = [];
  readonly lights = new Map<number, Light>();
  readonly metadata = new Map<number, JsonObject>();
  private readonly deformers = new Map<number, Deformer>();
  private readonly todo: [Prim, Above][] = [];
  private readonly shared: Walking;
  /** From the space of the top prims' parent to the asset's. */
  private readonly base: Timed<Affine>;
  private readonly nesting: number;

  constructor(shared: Walking, tops: readonly Prim[], base: Affine, nesting = 0) {
    this.shared = shared;
    this.base = still(base);
    this.nesting = nesting;
    this.tracks = new Tracks(shared.stage);
    this.skeletons = new Skeletons(this.nodes, this.tracks, shared.stage.start);
    const above = { node: -1, world: this.base, purpose: 'default', draws: true, inSkelRoot: false };
    for (const top of tops) shared.census.admit(top);
    for (const top of tops.toReversed()) this.todo.push([top, above]);
  }

  /** Takes up to this many prims, and returns whether more are left. */
  advance(count: number): boolean {
    for (let i = 0; i < count && this.todo.length > 0; i++) {
      const [prim, above] = this.todo.pop() as [Prim, Above];
      this.on(prim, () => this.visit(prim, above));
    }
    if (this.todo.length > 0) return true;
    for (const [node, deformer] of this.deformers) this.on(deformer.prim, () => this.skeletons.bind(node, deformer));
    return false;
  }

  /** Words a refusal of a value as a fault of the file at this prim. */
  private on(prim: Prim, work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof HelioError) || error.cause) throw error;
      const code = error.code === 'INVALID_ARGUMENT' ? 'INVALID_FILE' : error.code;
      throw this.shared.stage.report.error(code, quote(prim.path), error.detail, error);
    }
  }

  private visit(prim: Prim, above: Above): void {
    prim.budget.spendOnPaths(prim.path);
    const { local, world } = this.place(prim, above);
    const node = this.nodes.add({
      name: prim.data.name,
      parent: above.node,
      id: prim.path,
      isOwn: true,
      local: local.at(this.shared.stage.start),
    });
    if (this.tracks.addTransform(node, local)) prim.warn('the shear of an animated transform is not animated');
    this.addVisibility(prim, node);
    const metadata = this.shared.metadata.of(prim);
    if (metadata) this.metadata.set(node, metadata);

    const purpose = prim.token('purpose', above.purpose);
    const inSkelRoot = above.inSkelRoot || prim.type === 'SkelRoot';
    const own = { node, world, purpose, draws: above.draws && prim.type !== 'PointInstancer', inSkelRoot };
    if (prim.type === 'Skeleton') this.skeletons.addJoints(prim, node);
    else if (above.draws && this.shared.purposes.includes(purpose)) this.addContent(prim, own);
    for (const child of nodePrims(prim).reverse()) this.todo.push([child, own]);
  }

  private place(prim: Prim, above: Above): Record<'local' | 'world', Timed<Affine>> {
    const { local, resets } = readTransform(prim);
    const world = chain(resets ? this.base : above.world, local);
    if (above.node < 0) return { local: world, world };
    if (!resets) return { local, world };
    // The node stays under its parent, whose transform it takes back.
    const undo = (time: number): Affine => {
      // It is worked out through every ancestor.
      prim.budget.spend('steps', prim.path.length);
      const inverse = invertAffine(above.world.at(time));
      if (!inverse) prim.warn('it resets its transform under a parent of zero scale, and vanishes with that');
      return inverse ?? IDENTITY;
    };
    prim.budget.spend('steps', (above.world.times.length * prim.path.length) / 4);
    return { local: chain({ times: above.world.times, at: undo }, world), world };
  }

  private addVisibility(prim: Prim, node: number): void {
    const attribute = prim.attribute('visibility');
    if (!attribute) return;
    const isVisible = (time: number) => attribute.at(time) !== 'invisible';
    this.nodes.list[node].hidden = !isVisible(this.shared.stage.start);
    this.tracks.add(node, ['visible'], { times: attribute.times, at: (time) => [[Number(isVisible(time))]] }, 'step');
  }

  private addContent(prim: Prim, { node, world, inSkelRoot }: Above): void {
    const { nodes, tracks } = this;
    const { start, metersPerUnit } = this.shared.stage;
    if (isDrawn(prim)) {
      const deformer = inSkelRoot ? Deformer.of(prim) : null;
      if (deformer && prim.type === 'Mesh') this.deformers.set(node, deformer);
      else if (deformer) prim.warn('only meshes follow a skeleton');
      Object.assign(nodes.list[node], this.shared.meshes.read(prim, deformer));
    } else if (prim.type === 'PointInstancer') {
      const prototypes = prim.targets('prototypes').map((path) => this.prototypeAt(path, prim));
      addInstances(prim, node, prototypes, { nodes, tracks, start, isNested: this.nesting > 0 });
    } else if (prim.type === 'Camera') {
      const { times, at } = readCamera(prim, metersPerUnit);
      const camera = makeCamera(at(start));
      nodes.list[node].camera = this.cameras.push(camera) - 1;
      const fields = ['fovY' in camera ? 'fovY' : 'height', 'aspect', 'near', 'far'] as const;
      const fieldsAt = (time: number) => fields.map((field) => [(at(time) as Record<string, number>)[field]]);
      tracks.add(
        node,
        fields.map((field) => `camera.${field}` as const),
        { times, at: fieldsAt },
      );
    } else if (isLight(prim)) {
      const { times, at } = readLight(prim, largestScale(world.at(start), 0), metersPerUnit);
      this.lights.set(node, makeLight(at(start)));
      const fieldsAt = (time: number) => [at(time).color as number[], [at(time).intensity as number]];
      tracks.add(node, ['light.color', 'light.intensity'], { times, at: fieldsAt });
    } else if (!GROUPS.includes(prim.type)) {
      prim.warn(`a prim of type ${quote(prim.type)} is not drawn`);
    }
  }

  private prototypeAt(path: string, instancer: Prim): Prototype | null {
    const { prototypes } = this.shared;
    const prim = instancer.find(path);
    if (!prim?.parent || prototypes.get(prim) === null) {
      instancer.warn(`its prototype ${quote(path)} ${prim ? 'holds it' : 'is not on the stage'}, and is left out`);
      return null;
    }
    if (!prototypes.has(prim)) {
      if (this.nesting >= MAX_INSTANCER_DEPTH)
        throw new HelioError('LIMIT_EXCEEDED', `point instancers nest more than ${MAX_INSTANCER_DEPTH} deep`);
      prototypes.set(prim, null);
      const inner = new Walker(this.shared, [prim], IDENTITY, this.nesting + 1);
      inner.advance(Infinity);
      if (inner.tracks.list.length + inner.deformers.size + inner.lights.size + inner.cameras.length > 0) {
        prim.warn("a point instancer's prototype loses its animation, skins, lights and cameras");
      }
      prototypes.set(prim, flatten(prim.data.name, inner.nodes));
    }
    return prototypes.get(prim) ?? null;
  }
}
