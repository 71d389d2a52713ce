import { readFile } from 'node:fs/promises';
import { HelioError, quote } from '../base/errors.ts';
import { importPeer } from '../codecs/optional-peer.ts';
import { encodePng } from '../formats/png.ts';
import { reasonOf, writeWhole } from '../formats/write-whole.ts';
import { decodeHdr, type HdrImage } from '../webgpu/environment/hdr.ts';
import { createRenderer } from '../webgpu/renderer.ts';
import { balanceLights } from './balance-lights.ts';
import { aimView, DEFAULT_SIZE } from './choose-camera.ts';
import { findDriver, lavapipeInstallCommand, runWithDriver } from './gpu-driver.ts';
import { checkPeers, shellWord } from './installation.ts';
import { type OpenOptions, openFile } from './open-file.ts';
import { type PoseOptions, poseFile } from './pose.ts';
import { peersToRead } from './readers.ts';

export interface RenderCommandOptions extends OpenOptions, PoseOptions {
  output: string;
  size?: { width: number; height: number };
  camera?: string;
  /** The path of an `.hdr` file. */
  environment?: string;
  exposure?: number;
  edges?: boolean;
}

/** A slate grey, against which both white and black models show. */
const BACKGROUND = [0.045, 0.052, 0.068];

export async function runRender(file: string, options: RenderCommandOptions): Promise<void> {
  checkPeers('render', [...(await peersToRead(file)), 'webgpu'], ['sharp']);
  await importPeer('webgpu', 'helio render');
  const driver = findDriver();
  if (driver && Object.keys(driver).length > 0) {
    // A software driver is picked up only at launch, so the same command line runs again and has the last word.
    process.exit(await runWithDriver(driver, [process.execPath, ...process.execArgv, ...process.argv.slice(1)]));
  }

  const { output, size = DEFAULT_SIZE, camera, time, animation, exposure, edges } = options;
  const environment = options.environment === undefined ? undefined : await readEnvironment(options.environment);
  const opened = await openFile(file, { ...options, size });
  const view = opened.scene.createView();
  const measure = (time ?? animation) === undefined ? null : poseFile(opened, options);
  aimView(opened, view, { camera, measure, ...size });
  if (!driver) throw noDriver();

  // Whoever chooses an exposure wants the file's lights as they are.
  const fill = exposure === undefined ? balanceLights(opened) : 1;
  const surroundings = environment ? { environment, sky: true } : { environmentIntensity: fill };
  const renderer = await createRenderer({ clearColor: BACKGROUND, exposure, edges, ...surroundings });
  try {
    await writeWhole(output, await encodePng(await renderer.renderToImage(view, size)));
  } finally {
    renderer.dispose();
  }
}

async function readEnvironment(path: string): Promise<HdrImage> {
  try {
    return decodeHdr(await readFile(path));
  } catch (cause) {
    if (cause instanceof HelioError) throw new HelioError(cause.code, `${quote(path)}: ${cause.detail}`, { cause });
    throw new HelioError('INVALID_FILE', `cannot read ${quote(path)}: ${reasonOf(cause)}`, { cause });
  }
}

function noDriver(): HelioError {
  if (process.platform !== 'linux') return new HelioError('UNSUPPORTED', 'found no GPU that WebGPU can use');
  const lavapipe = lavapipeInstallCommand().map(shellWord).join(' ');
  const remedy = `install one with \`${lavapipe}\`, or with \`sudo apt-get install chromium\`, and run this again`;
  return new HelioError('UNSUPPORTED', `found no GPU and no software driver; ${remedy}`);
}
