import { readFileSync } from 'node:fs';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** A file that starts a browser or other programs, or reads the corpus, is short and yet runs for up to a minute. */
const SLOW = /openBrowser|launchChromium|useHelioView|testVersion|child_process|shared\/corpus/;

/** Vitest starts with the longest files, which leaves a slow one to end the run on one core. */
export class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const sorted = await super.sort(files);
    const slow = sorted.filter(({ moduleId }) => SLOW.test(readFileSync(moduleId, 'utf8')));
    return [...new Set([...slow, ...sorted])];
  }
}
