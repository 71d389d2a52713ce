export { attachInspector, type Inspector, type InspectorOptions, type InspectorTarget } from './attach.ts';
