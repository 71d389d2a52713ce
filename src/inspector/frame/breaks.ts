import type { DrawBreak } from 'helio-scene/debug';

/** Why two draws cannot be one. */
export const BREAKS: Record<DrawBreak, { label: string; meaning: string }> = {
  pass: { label: 'Pass', meaning: 'Opaque, masked and blended surfaces are drawn in passes of their own.' },
  winding: { label: 'Winding', meaning: 'One of the two is mirrored, by a negative scale on it or above it.' },
  material: { label: 'Material', meaning: 'To vary only the colour, share one material and tint the nodes.' },
  geometry: { label: 'Geometry', meaning: 'Only nodes that share a geometry are drawn as instances.' },
  billboard: { label: 'Billboard', meaning: 'One of the two is a level of detail that turns to the camera.' },
  origin: { label: 'Origin', meaning: 'Their meshes have different origins, as with vertices far from zero.' },
  rows: { label: 'Rows', meaning: 'An instance set or a data layer is always a draw of its own.' },
  order: { label: 'Order', meaning: 'Blended items are drawn from far to near, and others lie between these.' },
};
