// Writes a scene as a `.glb` file.

export { type ExportGlbOptions, exportGlb } from './export-glb.ts';
