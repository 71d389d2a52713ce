import { type Browser, chromium } from 'playwright-core';
import { findChromium } from './set-up-chromium.ts';

// Without a GPU, drawing to a canvas loses the device unless all four are given.
const SOFTWARE_WEBGPU = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
];
const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
];
/** The pages of its own that Chromium loads for each window, shown or not. They cost more than most tests do. */
const HIDDEN_PAGES = ['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'SpareRendererForSitePerProcess'];
/** Chromium reads one `--disable-features`, so ours has to repeat Playwright's. */
const OFF_IN_PLAYWRIGHT = [
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'SuppressFullscreenFromUnfocusedView',
  'TcpPortRandomizationWin',
  'ThirdPartyStoragePartitioning',
];
const LEAN = `--disable-features=${[...HIDDEN_PAGES, ...OFF_IN_PLAYWRIGHT].join()}`;

/** Headless and offline, with WebGPU and WebGL on SwiftShader, a GPU in software. Without `gpu`, pages paint faster. */
export function launchChromium({ gpu = true } = {}): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('Chromium was not found; `npm test` installs it');
  // Node's software driver and its libraries are not Chromium's.
  const { LD_LIBRARY_PATH: _libraries, VK_ICD_FILENAMES: _driver, ...env } = process.env;
  return chromium.launch({
    executablePath,
    env,
    args: [...(gpu ? SOFTWARE_WEBGPU : ['--disable-gpu']), ...OFFLINE, LEAN],
  });
}
