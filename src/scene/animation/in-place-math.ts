// Maths for each frame, which allocates nothing. A basis is three rows of three, and a frame is three axes of three.

/** Directions less than this many radians apart give no third one. */
const PARALLEL = 1e-6;

/** The inverse of the basis of the affine map at `at`. A flat map gives numbers that are not finite. */
export function invert(m: Float64Array, at: number, out: Float64Array): void {
  for (let row = 0; row < 3; row++) {
    const a = at + (row === 2 ? 0 : row + 1);
    const b = at + (row === 0 ? 2 : row - 1);
    out[row * 3] = m[a + 4] * m[b + 8] - m[a + 8] * m[b + 4];
    out[row * 3 + 1] = m[a + 8] * m[b] - m[a] * m[b + 8];
    out[row * 3 + 2] = m[a] * m[b + 4] - m[a + 4] * m[b];
  }
  const factor = 1 / (out[0] * m[at] + out[1] * m[at + 4] + out[2] * m[at + 8]);
  for (let i = 0; i < 9; i++) out[i] *= factor;
}

/** Replaces the vector at `at` by its product with a basis. */
export function applyBasis(basis: Float64Array, v: Float64Array, at: number): void {
  const x = v[at];
  const y = v[at + 1];
  const z = v[at + 2];
  for (let row = 0; row < 3; row++) v[at + row] = basis[row * 3] * x + basis[row * 3 + 1] * y + basis[row * 3 + 2] * z;
}

/** As `frameFromAxes`, from the frame's own Y and Z. Returns false, and changes nothing, if those span no plane. */
export function squareUp(frame: Float64Array): boolean {
  const zLength = Math.sqrt(frame[6] ** 2 + frame[7] ** 2 + frame[8] ** 2);
  const yLength = Math.sqrt(frame[3] ** 2 + frame[4] ** 2 + frame[5] ** 2);
  const x0 = frame[4] * frame[8] - frame[5] * frame[7];
  const x1 = frame[5] * frame[6] - frame[3] * frame[8];
  const x2 = frame[3] * frame[7] - frame[4] * frame[6];
  const xLength = Math.sqrt(x0 * x0 + x1 * x1 + x2 * x2);
  if (!(xLength > PARALLEL * yLength * zLength && xLength < Infinity)) return false;
  frame[0] = x0 / xLength;
  frame[1] = x1 / xLength;
  frame[2] = x2 / xLength;
  for (let i = 6; i < 9; i++) frame[i] /= zLength;
  frame[3] = frame[7] * frame[2] - frame[8] * frame[1];
  frame[4] = frame[8] * frame[0] - frame[6] * frame[2];
  frame[5] = frame[6] * frame[1] - frame[7] * frame[0];
  return true;
}

/** Turns a frame about its own axes. Those may be of any length, and sheared. */
export function turnFrame(frame: Float64Array, q: Float64Array): void {
  const x = q[0];
  const y = q[1];
  const z = q[2];
  const w = q[3];
  const k = 2 / (x * x + y * y + z * z + w * w);
  for (let i = 0; i < 3; i++) {
    const a = frame[i];
    const b = frame[i + 3];
    const c = frame[i + 6];
    frame[i] = a + k * (b * (x * y + z * w) + c * (x * z - y * w) - a * (y * y + z * z));
    frame[i + 3] = b + k * (a * (x * y - z * w) + c * (y * z + x * w) - b * (x * x + z * z));
    frame[i + 6] = c + k * (a * (x * z + y * w) + b * (y * z - x * w) - c * (x * x + y * y));
  }
}

/** As `quaternionFromFrame`. */
export function writeTurn(frame: Float64Array, out: Float64Array): void {
  const trace = frame[0] + frame[4] + frame[8];
  const i = frame[0] >= frame[4] && frame[0] >= frame[8] ? 0 : frame[4] >= frame[8] ? 1 : 2;
  const j = (i + 1) % 3;
  const k = (i + 2) % 3;
  const fromTrace = trace >= frame[i * 4];
  out[i] = fromTrace ? frame[j * 3 + k] - frame[k * 3 + j] : 1 + 2 * frame[i * 4] - trace;
  out[j] = fromTrace ? frame[k * 3 + i] - frame[i * 3 + k] : frame[i * 3 + j] + frame[j * 3 + i];
  out[k] = fromTrace ? frame[i * 3 + j] - frame[j * 3 + i] : frame[i * 3 + k] + frame[k * 3 + i];
  out[3] = fromTrace ? 1 + trace : frame[j * 3 + k] - frame[k * 3 + j];
  const size = Math.sqrt(out[0] ** 2 + out[1] ** 2 + out[2] ** 2 + out[3] ** 2) * (out[3] < 0 ? -1 : 1);
  for (let part = 0; part < 4; part++) out[part] = out[part] / size + 0;
}
