// three.js has no hook for an object that chooses its own draws, but it walks the tree in order, once for each camera
// and each shadow map. So a scout goes before the stage, learns which walk this is, and sets the stage's children:
//
//   walk                                   calls                          on
//   a camera's                             LOD.update(camera)             the camera scout
//   a shadow's, WebGPURenderer to 0.187    the same, under a shadow's overrideMaterial
//   any other shadow's, from 0.186 on      intersectsFrustum(frustum)     the shadow scout
//   a shadow's, WebGLRenderer to 0.185     onBeforeShadow(…, camera)      the shadow scout, which draws nothing
import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  type Camera,
  type Frustum,
  InstancedMesh,
  Layers,
  Mesh,
  MeshBasicMaterial,
  Object3D,
  type Scene,
} from 'three';
import type { Bounds } from '../../base/vectors.ts';

export interface Director {
  forCamera(camera: Camera): Object3D[];
  forShadow(volume: Camera | Frustum, layers: number): Object3D[];
  bounds(): Bounds | null;
}

/** Layers that tell when a walk reaches their object. */
class Tripwire extends Layers {
  override readonly test: (layers: Layers) => boolean;

  constructor(test: (layers: Layers) => boolean) {
    super();
    this.test = test;
  }
}

/** Holds what the present walk draws. Its children come with their world matrices, and rays go by the scene. */
export class Stage extends Object3D {
  private readonly cameraScout = new Object3D();
  private readonly shadowScout = new InstancedMesh(new BufferGeometry(), new MeshBasicMaterial(), 1);
  private readonly closer = new Object3D();
  private readonly director: Director;
  private forLastCamera: Object3D[] = [];
  /** Whether the camera scout has set the stage in this walk. */
  private isSet = false;
  private walkLayers = -1;

  constructor(director: Director) {
    super();
    this.director = director;
    this.layers.enableAll();
    this.postCameraScout();
    this.postShadowScout();
    // Passes that traverse the scene between renders, to hide or swap things, expect what the camera drew.
    this.closer.layers = new Tripwire(() => {
      this.children = this.forLastCamera;
      return false;
    });
  }

  /** The children for the object that is drawn, in the order that they must keep. */
  get crew(): Object3D[] {
    return [this.cameraScout, this.shadowScout, this, this.closer];
  }

  override updateMatrixWorld(): void {}

  override raycast(): boolean {
    return false;
  }

  strike(): void {
    const { shadowScout } = this;
    this.children = this.forLastCamera = [];
    for (const each of [shadowScout, shadowScout.geometry, shadowScout.material]) each.dispose();
  }

  private postCameraScout(): void {
    const update = (camera: Camera): void => {
      this.isSet = true;
      if (this.isInShadowPass) this.children = this.director.forShadow(camera, camera.layers.mask);
      else this.children = this.forLastCamera = this.director.forCamera(camera);
    };
    Object.assign(this.cameraScout, {
      isLOD: true,
      autoUpdate: true,
      levels: [],
      update,
      layers: new Tripwire(() => true),
    });
  }

  private postShadowScout(): void {
    const { shadowScout: scout, director } = this;
    scout.count = 0;
    scout.raycast = () => {};
    scout.geometry.setAttribute('position', new BufferAttribute(new Float32Array(9), 3));
    scout.layers = new Tripwire(({ mask }) => {
      const { isSet } = this;
      this.isSet = false;
      this.walkLayers = mask;
      return !isSet;
    });
    const setStage = (volume: Camera | Frustum): false => {
      this.children = director.forShadow(volume, this.walkLayers);
      return false;
    };
    // Applications set these on every mesh that they find.
    for (const [name, value] of Object.entries({
      castShadow: true,
      frustumCulled: 'intersectsFrustum' in Mesh.prototype,
    })) {
      Object.defineProperty(scout, name, { get: () => value, set() {} });
    }
    if (scout.frustumCulled) Object.assign(scout, { intersectsFrustum: setStage });
    else scout.onBeforeShadow = (_renderer, _object, _camera, shadowCamera) => setStage(shadowCamera);
    // For `Box3.setFromObject`, which would else measure only what was last drawn.
    Object.defineProperty(scout, 'boundingBox', {
      get() {
        const bounds = director.bounds();
        return bounds ? new Box3().setFromArray([...bounds.min, ...bounds.max]) : new Box3();
      },
    });
  }

  private get isInShadowPass(): boolean {
    let root: Object3D = this;
    while (root.parent) root = root.parent;
    const material = (root as Scene).overrideMaterial;
    return material ? 'isShadowPassMaterial' in material || 'isShadowNodeMaterial' in material : false;
  }
}
