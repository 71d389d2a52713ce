// AssemblyScript. `../../animation/signatures.ts` says what each function does.
export { blendLanes, sampleLanes, writePoses } from './curves';
export { jointsMoved, poseSkin } from './skins';
