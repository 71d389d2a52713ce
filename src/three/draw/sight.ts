import { type Camera, Frustum, Matrix4, type PerspectiveCamera, Vector3 } from 'three';
import { Planes } from '../../spatial/planes.ts';
import { Viewpoint } from '../../view/viewpoint.ts';

const product = /* @__PURE__ */ new Matrix4();
const frustum = /* @__PURE__ */ new Frustum();
const axis = /* @__PURE__ */ new Vector3();

/** What a three.js camera sees, in the space of the helio scene. */
export class Sight {
  readonly volume = new Planes();
  /** Where levels of detail are judged from. */
  readonly eye = new Viewpoint();

  /** It reads only matrices, so zoom, view offsets and an oblique near plane are all taken in. */
  follow(camera: Camera, worldFromScene: Matrix4, height: number): void {
    const { eye } = this;
    this.boundByCamera(camera, worldFromScene);
    const { elements } = product.copy(worldFromScene).invert().multiply(camera.matrixWorld);
    const unit = axis.setFromMatrixColumn(product, 1).length() / axis.setFromMatrixScale(camera.matrixWorld).y;
    axis.setFromMatrixColumn(product, 0).normalize().toArray(eye.right);
    axis.setFromMatrixColumn(product, 1).normalize().toArray(eye.up);
    axis.setFromMatrixColumn(product, 2).normalize().toArray(eye.back);
    for (let i = 0; i < 3; i++) eye.position[i] = elements[12 + i];

    const lens = camera.projectionMatrix.elements;
    const orthographic = lens[11] === 0;
    const scale = orthographic ? unit : 1;
    const shiftX = orthographic ? -lens[12] : lens[8];
    const shiftY = orthographic ? -lens[13] : lens[9];
    eye.orthographic = orthographic;
    eye.minX = (shiftX / lens[0] - 1 / Math.abs(lens[0])) * scale;
    eye.maxX = (shiftX / lens[0] + 1 / Math.abs(lens[0])) * scale;
    eye.minY = (shiftY / lens[5] - 1 / Math.abs(lens[5])) * scale;
    eye.maxY = (shiftY / lens[5] + 1 / Math.abs(lens[5])) * scale;
    eye.near = ((camera as PerspectiveCamera).near ?? 0.1) * unit;
    eye.far = ((camera as PerspectiveCamera).far ?? Infinity) * unit;
    eye.height = height;
    eye.width = (height * (eye.maxX - eye.minX)) / (eye.maxY - eye.minY);
  }

  boundByCamera(camera: Camera, worldFromScene: Matrix4): void {
    product.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    this.bound(frustum.setFromProjectionMatrix(product, camera.coordinateSystem, camera.reversedDepth), worldFromScene);
  }

  bound({ planes }: Frustum, { elements: m }: Matrix4): void {
    const { volume } = this;
    const { values } = volume;
    volume.count = 0;
    for (let i = 0; i < planes.length; i++) {
      const { normal, constant } = planes[i];
      const at = volume.count * 4;
      for (let k = 0; k < 4; k++)
        values[at + k] = normal.x * m[k * 4] + normal.y * m[k * 4 + 1] + normal.z * m[k * 4 + 2];
      values[at + 3] += constant;
      const length = Math.sqrt(values[at] ** 2 + values[at + 1] ** 2 + values[at + 2] ** 2);
      for (let k = 0; k < 4; k++) values[at + k] /= length;
      // An infinite far plane has no normal.
      if (Number.isFinite(values[at + 3])) volume.count++;
    }
  }
}
