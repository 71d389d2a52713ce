import { Scene } from 'helio-scene';
import { loadUsd } from 'helio-scene/usd';

/** The one pixel of the metallic-roughness texture of a package. */
export async function packedPixel(bytes) {
  const scene = new Scene();
  const asset = await loadUsd(Uint8Array.from(bytes));
  scene.instantiate(asset);
  const { texture } = scene.materials.get(scene.materials.handles()[0]).metallicRoughnessTexture;
  return { warnings: asset.warnings, pixel: Array.from(scene.textures.get(texture).image.pixels) };
}
