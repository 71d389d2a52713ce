// Makes sure that WebGPU can draw here, then runs a command with the driver that it found.
//   tsx scripts/set-up.ts [--browser] [COMMAND…]
import { type DriverEnvironment, findDriver, lavapipeInstallCommand, runWithDriver } from '../src/cli/gpu-driver.ts';
import { ensureChromium } from './set-up-chromium.ts';
import { findProgram, giveUp, run } from './set-up-programs.ts';

function ensureDriver(drawsMuch: boolean): DriverEnvironment {
  let driver = findDriver();
  // SwiftShader does for a picture, but is about ten times slower than lavapipe on the tests' large scenes.
  const isTooSlow = drawsMuch && driver?.VK_ICD_FILENAMES?.includes('swiftshader');
  if ((!driver || isTooSlow) && process.platform === 'linux' && findProgram('micromamba')) {
    console.log('No GPU found. Installing lavapipe, a software driver, from conda-forge.');
    run([...lavapipeInstallCommand(), '--override-channels', '--quiet']);
    driver = findDriver();
  }
  if (!driver && process.platform === 'linux') {
    console.log('No GPU found. Chromium comes with SwiftShader, a software driver.');
    ensureChromium();
    driver = findDriver();
  }
  return driver ?? giveUp('WebGPU has nothing to draw with. See "Without a GPU" in docs/reference/rendering.md.');
}

const wantsBrowser = process.argv[2] === '--browser';
const command = process.argv.slice(wantsBrowser ? 3 : 2);
const driver = ensureDriver(wantsBrowser);
if (driver.VK_ICD_FILENAMES) console.log(`Drawing in software, with ${driver.VK_ICD_FILENAMES}`);
if (wantsBrowser) console.log(`Browser tests use ${ensureChromium()}`);
if (command[0] === 'node') command[0] = process.execPath;
if (command.length > 0) process.exitCode = await runWithDriver(driver, command);
