/** In a radian. */
export const DEGREES = 180 / Math.PI;

export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

/** The least of 1, 2, 5, 10, … that is no less than `value`. */
export function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return Number((([1, 2, 5].find((digit) => digit * power >= value) ?? 10) * power).toPrecision(1));
}
