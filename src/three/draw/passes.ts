import { type ArrayCamera, type Camera, type Frustum, Matrix4, type Object3D, type WebGLRenderer } from 'three';
import type { Culler } from '../../view/culler.ts';
import type { Workshop } from '../../view/workshop.ts';
import type { BridgeSettings } from '../options.ts';
import { Lineup } from './lineup.ts';
import { Marks } from './marks.ts';
import { Sight } from './sight.ts';
import { Surfaces } from './surfaces.ts';
import { type Backstage, ThreePass } from './three-pass.ts';

/** Two cube cameras and four others. One more takes over the pass that was used longest ago. */
const MOST_CAMERAS = 16;

interface CameraPass {
  camera: number;
  layers: number;
  lastUse: number;
  readonly pass: ThreePass;
  /** Null until something is ghosted. */
  ghosts: ThreePass | null;
  /** The objects of both. */
  readonly lineup: Lineup;
}

/** Gives each camera and each shadow map a pass of its own, so that none undoes another's uploads. */
export class Passes implements Backstage {
  readonly workshop: Workshop;
  readonly marks: Marks;
  readonly surfaces: Surfaces;
  readonly settings: BridgeSettings;
  readonly stage: Object3D;
  readonly worldFromScene = new Matrix4();
  moves = 0;
  renderer: WebGLRenderer | null = null;
  height = 1080;
  /** Of the last camera. An array camera has one for each of its own. */
  readonly sights = [new Sight()];
  /** Rises with each camera. */
  uses = 0;
  private readonly culler: Culler;
  private readonly cameras: CameraPass[] = [];
  /** In the order in which they are drawn, which three.js keeps from frame to frame. Any order gives the right picture. */
  private readonly shadows: ThreePass[] = [];
  private readonly all: ThreePass[] = [];
  private shadowCount = 0;
  private readonly shadowSight = [new Sight()];
  private readonly stopListening: () => void;

  /** The passes take their settings from the view of `culler`. */
  constructor(culler: Culler, settings: BridgeSettings, stage: Object3D) {
    this.culler = culler;
    this.workshop = culler.workshop;
    this.settings = settings;
    this.stage = stage;
    this.marks = new Marks(this.workshop);
    this.surfaces = new Surfaces(this.workshop.graph);
    this.stopListening = this.workshop.graph.drawables.changes.add((id) => {
      for (const pass of this.all) pass.batches.drawableChanged(id);
    });
  }

  /** The objects that draw what a camera sees. */
  forCamera(camera: Camera, worldFromScene: Matrix4): Object3D[] {
    const { sights } = this;
    if (!worldFromScene.equals(this.worldFromScene)) this.moves++;
    this.worldFromScene.copy(worldFromScene);
    this.shadowCount = 0;
    this.catchUp();
    const entry = this.entryOf(camera);
    const { pass, lineup } = entry;
    const { cameras } = camera as ArrayCamera;
    const count = cameras?.length || 1;
    for (let i = 0; i < count; i++) {
      const each = cameras?.[i] ?? camera;
      sights[i] ??= new Sight();
      sights[i].follow(each, worldFromScene, each.viewport?.w || pass.height || this.height);
    }
    pass.update(sights, count, null, camera.layers.mask, this.culler.settings);
    if (!this.workshop.display?.hasGhosts) return pass.objects;
    entry.ghosts ??= this.makePass('ghost');
    entry.ghosts.update(sights, count, null, camera.layers.mask, this.culler.settings);
    lineup.addAll(pass.objects);
    lineup.addAll(entry.ghosts.objects);
    return lineup.close();
  }

  /** The objects that cast the next shadow map. Their levels are chosen for the last camera, where their errors show. */
  forShadow(volume: Camera | Frustum, layers: number): Object3D[] {
    const { shadowSight, shadows } = this;
    if ('planes' in volume) shadowSight[0].bound(volume, this.worldFromScene);
    else shadowSight[0].boundByCamera(volume, this.worldFromScene);
    this.catchUp();
    shadows[this.shadowCount] ??= this.makePass('shadow');
    const pass = shadows[this.shadowCount++];
    pass.update(shadowSight, 1, this.sights[0].eye, layers, this.culler.settings);
    return pass.objects;
  }

  dispose(): void {
    this.stopListening();
    for (const pass of this.all.splice(0)) pass.dispose();
    this.cameras.length = this.shadows.length = 0;
    this.surfaces.dispose();
    this.marks.dispose();
    this.renderer = null;
  }

  private makePass(kind: ThreePass['kind']): ThreePass {
    const pass = new ThreePass(this, kind);
    this.all.push(pass);
    return pass;
  }

  private catchUp(): void {
    this.workshop.scene.flush(true);
    this.marks.update();
  }

  /** One camera with other layers, as for a selective bloom, is another pass. */
  private entryOf({ id, layers }: Camera): CameraPass {
    const { cameras } = this;
    let entry: CameraPass | undefined;
    let oldest = 0;
    for (let i = 0; i < cameras.length; i++) {
      if (cameras[i].camera === id && cameras[i].layers === layers.mask) entry = cameras[i];
      if (cameras[i].lastUse < cameras[oldest].lastUse) oldest = i;
    }
    if (!entry && cameras.length < MOST_CAMERAS) {
      const pass = this.makePass('color');
      oldest = cameras.push({ camera: id, layers: 0, lastUse: 0, pass, ghosts: null, lineup: new Lineup() }) - 1;
    }
    entry ??= cameras[oldest];
    entry.camera = id;
    entry.layers = layers.mask;
    entry.lastUse = ++this.uses;
    return entry;
  }
}
