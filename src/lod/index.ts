// Makes levels of detail for a mesh.

export { type GenerateLodsOptions, generateLods } from './generate-lods.ts';
