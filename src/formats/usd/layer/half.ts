// 16-bit floats (IEEE 754 binary16), which Node 20 has no type for.

export function halfFromBits(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent === 31) return fraction === 0 ? sign * Infinity : NaN;
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}

/** So that a layer gives the same numbers in both encodings. */
export function roundToHalf(value: number): number {
  if (!Number.isFinite(value) || value === 0) return value;
  const step = 2 ** (Math.max(Math.floor(Math.log2(Math.abs(value))), -14) - 10);
  const steps = Math.fround(value) / step;
  const nearest = Math.round(steps);
  // A tie goes to the even one.
  const rounded = (nearest - steps === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest) * step;
  return Math.abs(rounded) > 65504 ? value * Infinity : rounded;
}
