// For assemblies: properties, search, isolating, sections, exploded views, measuring and viewpoints.

export type { MeasureOptions } from '../scene/parts/copies.ts';
export type { Subtrees } from '../scene/parts/subtrees.ts';
export type { Section, SectionOptions } from '../scene/sections/section.ts';
export { sectionsOf } from '../scene/sections/section-store.ts';
export { type ColorByOptions, colorBy, getLegend, type Legend } from './coloring/color-by.ts';
export type { LegendEntry } from './coloring/legend.ts';
export {
  getDisplayMode,
  ghost,
  type HighlightOptions,
  hide,
  highlight,
  type IsolateOptions,
  isolate,
  show,
  showAll,
} from './display/commands.ts';
export type { DisplayMode } from './display/display.ts';
export { type DisplayState, getDisplayState, setDisplayState } from './display/state.ts';
export { type ExplodeOptions, type Explosion, explode, getExplosion } from './explode.ts';
export { type AreaMeasure, measureArea, measureVolume, type VolumeMeasure } from './measure/area-and-volume.ts';
export { type Clearance, measureClearance } from './measure/clearance.ts';
export { type FaceMeasure, measureFace } from './measure/face.ts';
export { type DistanceMeasure, measureAngle, measureDistance } from './measure/points.ts';
export { type Snap, type SnapKind, type SnapOptions, snap } from './measure/snap.ts';
export { formatMeasure, getLengthUnit, type LengthUnit, type Quantity } from './measure/units.ts';
export { getProperties, getProperty, getType, type Properties } from './properties.ts';
export { type PropertyTest, type SearchQuery, searchNodes } from './search.ts';
export { type SelectionSets, selectionSetsOf } from './selection-sets.ts';
export type { Viewpoint, ViewpointCamera, ViewpointSection } from './viewpoints/viewpoint.ts';
export { captureViewpoint, restoreViewpoint, type Viewpoints, viewpointsOf } from './viewpoints/viewpoints.ts';
