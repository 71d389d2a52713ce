// An editor's panels, over your own page.

export { attachInspector, type Inspector, type InspectorOptions, type InspectorTarget } from './attach.ts';
