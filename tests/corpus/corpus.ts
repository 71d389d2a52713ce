import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const CORPUS = join(import.meta.dirname, '../../../shared/corpus');

/** The reference values, by each file's path in the corpus. */
export const EXPECTED = JSON.parse(readFileSync(join(CORPUS, 'expected.json'), 'utf8'));
