// As much of WebGLRenderer as the bridge meets, with no GPU: its walks of the tree, and its copies of attributes.
import { Frustum, Matrix4, type Object3D } from 'three';

export class PaperRenderer {
  readonly shadowMap = { type: 0 };
  height = 100;
  /** Of the last walk. */
  uploadedFloats = 0;
  objects = [];
  private readonly buffers = new WeakMap();

  getCurrentViewport(out) {
    return out.set(0, 0, this.height, this.height);
  }

  /** Each copy that would be drawn, with the matrix and colour that the GPU would have for it. */
  render(root: Object3D, camera, shadowCamera = null) {
    root.updateMatrixWorld();
    camera.updateMatrixWorld();
    shadowCamera?.updateMatrixWorld();
    const { projectionMatrix, matrixWorldInverse } = shadowCamera ?? camera;
    const frustum = new Frustum().setFromProjectionMatrix(projectionMatrix.clone().multiply(matrixWorldInverse));
    const copies = [];
    this.uploadedFloats = 0;
    this.objects = [];
    const walk = (object) => {
      if (!object.visible) return;
      if (object.layers.test(camera.layers)) {
        if (object.isLOD && !shadowCamera) object.update(camera);
        const isDrawn = object.geometry && (!shadowCamera || object.castShadow);
        if (isDrawn && (!object.frustumCulled || object.intersectsFrustum(frustum))) this.draw(object, copies);
      }
      for (const child of object.children) walk(child);
    };
    walk(root);
    return copies;
  }

  private draw(object, copies): void {
    const { geometry, material, matrixWorld } = object;
    this.objects.push(object);
    const [matrices, colors] = [object.instanceMatrix, object.instanceColor].map((each) => each && this.upload(each));
    object.onBeforeRender(this);
    for (let i = 0; i < (matrices ? object.count : 1); i++) {
      const own = matrices ? new Matrix4().fromArray(matrices, i * 16) : new Matrix4();
      const color = material.color?.toArray().map((channel, k) => channel * (colors?.[i * 3 + k] ?? 1));
      copies.push({
        geometry,
        material,
        color,
        matrix: matrixWorld.clone().multiply(own),
        isFlipped: matrixWorld.determinant() < 0,
      });
    }
  }

  private upload(attribute): Float32Array {
    const { array, version, updateRanges } = attribute;
    const known = this.buffers.get(attribute);
    if (known?.version === version) return known.array;
    const copy = known?.array ?? new Float32Array(array.length);
    for (const { start, count } of known && updateRanges.length > 0
      ? updateRanges
      : [{ start: 0, count: array.length }]) {
      copy.set(array.subarray(start, start + count), start);
      this.uploadedFloats += count;
    }
    if (known) attribute.clearUpdateRanges();
    this.buffers.set(attribute, { version, array: copy });
    return copy;
  }
}
