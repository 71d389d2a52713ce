// The geometries of spheres, planes and cylinders.

export { type CylinderOptions, cylinderGeometry } from './cylinder.ts';
export { type PlaneOptions, planeGeometry } from './plane.ts';
export { type SphereOptions, sphereGeometry } from './sphere.ts';
