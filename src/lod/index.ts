export { type GenerateLodsOptions, generateLods } from './generate-lods.ts';
