// An evening sky, worked out rather than loaded. `decodeHdr` gives the same kind of image from a file.
import type { FrameOptions, HdrImage } from 'helio-scene/webgpu';
import type { Triple } from './parts.ts';

/** Towards the sun, which is about to set. */
export const SUN: Triple = [-0.94, 0.27, 0.2];

const ZENITH: Triple = [0.03, 0.055, 0.16];
const HAZE: Triple = [0.16, 0.15, 0.26];
const GLOW: Triple = [0.95, 0.33, 0.08];
const GROUND: Triple = [0.035, 0.03, 0.035];

function skyAt(x: number, y: number, z: number, channel: number): number {
  if (y < -0.02) return GROUND[channel];
  const sunward = Math.max(x * SUN[0] + y * SUN[1] + z * SUN[2] + 0.6, 0) / 1.6;
  const low = Math.exp(-5 * Math.max(y, 0));
  return ZENITH[channel] + (HAZE[channel] - ZENITH[channel]) * low + GLOW[channel] * low * sunward ** 2;
}

function drawSky(width = 256, height = 128): HdrImage {
  const pixels = Float32Array.from({ length: width * height * 3 }, (_, i) => {
    const texel = Math.floor(i / 3);
    const azimuth = (((texel % width) + 0.5) / width - 0.5) * 2 * Math.PI;
    const polar = ((Math.floor(texel / width) + 0.5) / height) * Math.PI;
    return skyAt(Math.sin(polar) * Math.cos(azimuth), Math.cos(polar), Math.sin(polar) * Math.sin(azimuth), i % 3);
  });
  return { width, height, pixels };
}

export const DUSK: FrameOptions = { environment: drawSky(), sky: true, toneMapping: 'aces', exposure: 1.1 };
