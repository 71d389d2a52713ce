import { testVersion } from './in-browser.ts';

testVersion('three', ['WebGLRenderer', 'WebGPURenderer']);
