export { type ExportGlbOptions, exportGlb } from './export-glb.ts';
