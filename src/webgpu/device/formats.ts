export const DEPTH_FORMAT = 'depth32float';
/** For light before tone mapping: environments and probes. */
export const LIGHT_FORMAT = 'rgba16float';

/** The attachments of a pass. */
export type Formats = GPURenderBundleEncoderDescriptor;

const known = new Map<string, Formats>();

/** Equal attachments give the same object. */
export function formatsOf(color: GPUTextureFormat | null, sampleCount: number): Formats {
  const name = `${color} ${sampleCount}`;
  const formats = known.get(name) ?? {
    colorFormats: color ? [color] : [],
    depthStencilFormat: DEPTH_FORMAT,
    sampleCount,
  };
  known.set(name, formats);
  return formats;
}
