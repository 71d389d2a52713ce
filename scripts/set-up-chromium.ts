import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { driverFolder } from '../src/cli/gpu-driver.ts';
import { findProgram, giveUp, run } from './set-up-programs.ts';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const USUAL_PATHS = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

/** Starts the unpacked browser with the libraries that were unpacked beside it. */
const LAUNCHER = `#!/bin/sh
root=$(dirname "$0")
for folder in "$root"/lib/*-linux-* "$root"/usr/lib/*-linux-* "$root"/usr/lib/*-linux-*/pulseaudio; do
  LD_LIBRARY_PATH=$folder\${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
done
export LD_LIBRARY_PATH
exec "$root/usr/lib/chromium/chromium" "$@"
`;

const launcherPath = () => join(driverFolder('chromium'), 'chromium');

/** The browser in `HELIO_CHROMIUM`, else the first installed one that starts. */
export function findChromium(): string | undefined {
  if (process.env.HELIO_CHROMIUM) return process.env.HELIO_CHROMIUM;
  const paths = [...NAMES.flatMap((name) => findProgram(name) ?? []), ...USUAL_PATHS, launcherPath()];
  // On Windows, --version opens a window.
  const starts = (path: string) => process.platform === 'win32' || spawnSync(path, ['--version']).status === 0;
  return [...paths, chromium.executablePath()].filter(existsSync).find(starts);
}

export function ensureChromium(): string {
  let found = findChromium();
  for (const install of [installPackage, unpackPackages, downloadWithPlaywright]) {
    if (!found && install()) found = findChromium();
  }
  return found ?? giveUp('Chromium could not be installed. Install it or Chrome, or put its path in HELIO_CHROMIUM.');
}

function installPackage(): boolean {
  if (process.getuid?.() !== 0 || !findProgram('apt-get')) return false;
  console.log("Installing Chromium with the system's package manager.");
  run(['apt-get', 'update']);
  return run(['apt-get', 'install', '--yes', '--no-install-recommends', 'chromium']);
}

/** Needs no root: apt works in a folder of ours, and the packages that the system lacks are only unpacked. */
function unpackPackages(): boolean {
  if (!findProgram('apt-get')) return false;
  const root = driverFolder('chromium');
  console.log(`Unpacking the distribution's Chromium packages into ${root}.`);
  const work = join(root, 'apt');
  const archives = join(work, 'archives');
  for (const folder of ['lists/partial', 'archives/partial']) mkdirSync(join(work, folder), { recursive: true });
  const settings = [`Dir::State::Lists=${join(work, 'lists')}`, `Dir::Cache=${work}`, 'Debug::NoLocking=1'];
  const apt = ['apt-get', ...settings.flatMap((setting) => ['-o', setting])];
  try {
    run([...apt, 'update']);
    const download = ['install', '--yes', '--download-only', '--reinstall', '--no-install-recommends'];
    if (!run([...apt, ...download, 'chromium', 'chromium-common'])) return false;
    for (const name of readdirSync(archives)) {
      if (name.endsWith('.deb')) execFileSync('dpkg-deb', ['--extract', join(archives, name), root]);
    }
    writeFileSync(launcherPath(), LAUNCHER, { mode: 0o755 });
    return true;
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

function downloadWithPlaywright(): boolean {
  console.log("Downloading Playwright's Chromium.");
  return run([process.execPath, 'node_modules/playwright-core/cli.js', 'install', '--no-shell', 'chromium']);
}
