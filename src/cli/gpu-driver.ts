// Finds something for Dawn to draw with: a GPU, or a software Vulkan driver that is already installed.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

/** Variables to add to a process's environment at its launch; none where WebGPU works quietly as it is. */
export type DriverEnvironment = Readonly<Record<string, string>>;

/** Where Linux distributions and Google put the browser, whose SwiftShader is a complete driver. */
const CHROMIUM_FOLDERS = [
  '/usr/lib/chromium',
  '/usr/lib/chromium-browser',
  '/usr/lib64/chromium-browser',
  '/opt/google/chrome',
  '/snap/chromium/current/usr/lib/chromium-browser',
];

const PROBE = `
  globalThis.dawn = (await import(process.argv[1])).create([]);
  const adapter = await dawn.requestAdapter();
  process.exit(adapter && (await adapter.requestDevice()) ? 0 : 1);`;
const PROBE_TIMEOUT_MS = 60_000;

/** What Dawn prints at every start on lavapipe. It is harmless, and has no switch. */
const DAWN_CHATTER = /^Warning: max\w+ artificially reduced from/m;

/** Set for a process that is started with a driver, which then need not look for one. */
const FOUND = { HELIO_DRIVER_FOUND: '1' };

const userCache = () => process.env.XDG_CACHE_HOME || join(homedir(), '.cache');

/** Where a driver is looked for first, and where the repository's set-up puts one. */
export function driverFolder(name: 'lavapipe' | 'chromium'): string {
  return join(userCache(), 'helio-scene', name);
}

export function lavapipeInstallCommand(): string[] {
  const packages = ['mesa-lavapipe', 'libvulkan-loader'];
  return ['micromamba', 'create', '-y', '-p', driverFolder('lavapipe'), '-c', 'conda-forge', ...packages];
}

/** The first of the GPU, lavapipe and SwiftShader that gives a device; null if none does. */
export function findDriver(): DriverEnvironment | null {
  if (process.env.HELIO_DRIVER_FOUND) return {};
  const { status, stderr } = probe({});
  // Chatter can be kept from the user only by a process that reads another's output.
  if (status === 0) return DAWN_CHATTER.test(stderr) ? FOUND : {};
  const driver = softwareDrivers().find((each) => probe(each).status === 0);
  return driver ? { ...driver, ...FOUND } : null;
}

/** Runs a command with a driver, on this process's streams, and gives its exit status. */
export async function runWithDriver(driver: DriverEnvironment, [command, ...args]: string[]): Promise<number> {
  const child = spawn(command, args, { env: { ...process.env, ...driver }, stdio: ['inherit', 'inherit', 'pipe'] });
  createInterface(child.stderr).on('line', (line) => DAWN_CHATTER.test(line) || process.stderr.write(`${line}\n`));
  const stop = () => child.kill();
  process.once('SIGTERM', stop);
  const [status] = await once(child, 'close').finally(() => process.off('SIGTERM', stop));
  // Where stderr is a pipe, what was just written may still be on its way, and the caller is about to exit.
  await new Promise((resolve) => process.stderr.write('', resolve));
  return status ?? 1;
}

/** In a process of its own: the library path is read only at launch, and Dawn prints or crashes when it fails. */
function probe(driver: DriverEnvironment): { status: number | null; stderr: string } {
  const dawn = pathToFileURL(createRequire(import.meta.url).resolve('webgpu')).href;
  const options = { env: { ...process.env, ...driver }, encoding: 'utf8', timeout: PROBE_TIMEOUT_MS } as const;
  return spawnSync(process.execPath, ['--input-type=module', '--eval', PROBE, dawn], options);
}

function softwareDrivers(): DriverEnvironment[] {
  const prefixes = [driverFolder('lavapipe'), process.env.CONDA_PREFIX ?? []].flat();
  const lavapipes = prefixes.flatMap((prefix) =>
    entriesOf(join(prefix, 'share/vulkan/icd.d'), 'lvp_icd').map((manifest) => [join(prefix, 'lib'), manifest]),
  );
  const swiftShaders = chromiumFolders().map((folder) => [folder, join(folder, 'vk_swiftshader_icd.json')]);
  return [...lavapipes, ...swiftShaders]
    .filter(([, manifest]) => existsSync(manifest))
    .map(([libraries, manifest]) => ({
      LD_LIBRARY_PATH: [libraries, process.env.LD_LIBRARY_PATH || []].flat().join(delimiter),
      VK_ICD_FILENAMES: manifest,
    }));
}

function chromiumFolders(): string[] {
  const named = process.env.HELIO_CHROMIUM;
  const ofPlaywright = entriesOf(join(userCache(), 'ms-playwright'), 'chromium-');
  return [
    ...(named && existsSync(named) ? [dirname(realpathSync(named))] : []),
    ...CHROMIUM_FOLDERS,
    join(driverFolder('chromium'), 'usr/lib/chromium'),
    ...ofPlaywright.flatMap((folder) => entriesOf(folder, 'chrome-linux')),
  ];
}

function entriesOf(folder: string, prefix: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.startsWith(prefix)).map((name) => join(folder, name));
}
