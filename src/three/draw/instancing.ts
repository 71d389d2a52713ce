// Which materials draw the same picture when a node's matrix comes as `instanceMatrix`, and not as `modelMatrix`.
import { Material, type MeshPhysicalMaterial, ObjectSpaceNormalMap, type ShaderMaterial } from 'three';

/** The hooks of a node material that only say how it is lit, or tested against depth. */
const HARMLESS_NODES = ['lightsNode', 'envNode'];

const verdicts = /* @__PURE__ */ new WeakMap<Material, { version: number; isPlain: boolean }>();

export function colorCanBeInstanced(material: Material, isSheared: boolean): boolean {
  const { transmission, normalMap, normalMapType, envMap } = material as MeshPhysicalMaterial;
  // three.js sorts objects, and not instances. Refraction and such a normal map read the object's matrices.
  if (material.transparent || transmission > 0 || (normalMap && normalMapType === ObjectSpaceNormalMap)) return false;
  // The normals of an instance are only right while its axes are square to each other.
  if (isSheared && (envMap || !('isMeshBasicMaterial' in material))) return false;
  if (material.onBeforeRender !== Material.prototype.onBeforeRender) return false;
  return material.onBeforeCompile === Material.prototype.onBeforeCompile && hasPlainCode(material);
}

/** A shadow is drawn with the renderer's own depth material, but for what a node material hands on to that. */
export function shadowCanBeInstanced(material: Material): boolean {
  return !('isNodeMaterial' in material) || hasPlainCode(material);
}

function hasPlainCode(material: Material): boolean {
  const isShader = 'isShaderMaterial' in material;
  if (!isShader && !('isNodeMaterial' in material)) return true;
  let verdict = verdicts.get(material);
  if (verdict?.version !== material.version) {
    const isPlain = isShader ? knowsInstancing(material as Material as ShaderMaterial) : !hasOwnNodes(material);
    verdict = { version: material.version, isPlain };
    verdicts.set(material, verdict);
  }
  return verdict.isPlain;
}

function knowsInstancing(material: ShaderMaterial): boolean {
  return !('isRawShaderMaterial' in material) && /\bUSE_INSTANCING\b/.test(material.vertexShader);
}

/** Under instancing, `positionLocal` and `modelWorldMatrix` mean something else, and any node may read them. */
function hasOwnNodes(material: Material): boolean {
  return Object.entries(material).some(([name, value]) => value?.isNode && !HARMLESS_NODES.includes(name));
}
