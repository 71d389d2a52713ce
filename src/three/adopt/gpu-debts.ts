import type { Light, Material, Object3D, ShaderMaterial, SkinnedMesh, Texture } from 'three';

interface Disposable {
  dispose(): void;
}

/**
 * What an adopted tree uses that no renderer had when it was adopted. Disposing of those, and of no others, puts
 * three.js's counters back; and it harms none, since three.js uploads again what is drawn again.
 */
export class GpuDebts {
  private readonly met = new Set<object>();
  private readonly owed: Disposable[] = [];

  note(object: Object3D): void {
    const { geometry, material, skeleton, customDepthMaterial, customDistanceMaterial } = object as SkinnedMesh;
    const { shadow } = object as Light & { shadow?: { map: unknown } };
    // All sprites share one geometry.
    if (geometry && !('isSprite' in object)) this.noteResource(geometry);
    if (Array.isArray(material)) for (const each of material) this.noteMaterial(each);
    else this.noteMaterial(material);
    this.noteMaterial(customDepthMaterial);
    this.noteMaterial(customDistanceMaterial);
    if (skeleton && !skeleton.boneTexture && this.meet(skeleton)) this.owed.push(skeleton);
    if (shadow && !shadow.map) this.owed.push({ dispose: () => releaseShadow(object as Light) });
    // Its `dispose` would drop the morph texture for good.
    if ('isInstancedMesh' in object && !(object as { morphTexture?: unknown }).morphTexture) {
      this.noteResource(object as object as Disposable);
    }
  }

  pay(): void {
    for (const resource of this.owed.splice(0)) resource.dispose();
    this.met.clear();
  }

  private noteMaterial(material: Material | undefined): void {
    if (!material || !this.noteResource(material)) return;
    const uniforms = Object.values((material as ShaderMaterial).uniforms ?? {}).map((uniform) => uniform?.value);
    for (const value of [...Object.values(material), ...uniforms]) {
      // A render target's texture cannot be uploaded again.
      if ((value as Texture | null)?.isTexture && !value.isRenderTargetTexture) this.noteResource(value);
    }
  }

  /** Returns whether it is new. A renderer that has a resource listens for its disposal. */
  private noteResource(resource: Disposable): boolean {
    if (!this.meet(resource)) return false;
    if (!(resource as { _listeners?: { dispose?: unknown[] } })._listeners?.dispose?.length) this.owed.push(resource);
    return true;
  }

  private meet(thing: object): boolean {
    return !this.met.has(thing) && this.met.add(thing).size > 0;
  }
}

function releaseShadow(light: Light): void {
  light.dispose();
  // `WebGLRenderer` makes a map only for a shadow that has none.
  Object.assign((light as Light & { shadow: object }).shadow, { map: null, mapPass: null });
}
