import { testVersion } from './in-browser.ts';

testVersion('three-oldest-webgpu', ['WebGPURenderer']);
