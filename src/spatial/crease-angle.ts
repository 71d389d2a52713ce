/** 40°: below a chamfer's 45°, and above the 30° to 36° between the facets of a coarse pipe. */
export const CREASE_ANGLE = (40 * Math.PI) / 180;
