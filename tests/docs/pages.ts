// Finds the manual's pages, and the blocks of code in them.
import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');

export interface Block {
  language: string;
  /** Of the code's first line, from 1. */
  line: number;
  code: string;
}

const FENCE = /^( *)```(\w*)\n(.*?)^\1```$/gms;

function readPage(path: string) {
  const text = readFileSync(join(ROOT, path), 'utf8');
  const blocks: Block[] = Array.from(text.matchAll(FENCE), ({ 2: language, 3: code, index }) => ({
    language,
    code,
    line: text.slice(0, index).split('\n').length + 1,
  }));
  const prose = text.replace(FENCE, '');
  const spans = Array.from(prose.matchAll(/`([^`]+)`/g), ([, span]) => span.replace(/\s+/g, ' '));
  return { path, blocks, prose, spans };
}

const inDocs = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.md'))
  .map((path) => `docs/${path.replaceAll(sep, '/')}`);

export const ALL_PAGES = ['README.md', 'examples/README.md', ...inDocs.sort()].map(readPage);

/** All but the API reference, which is made from the package's types and holds only declarations. */
export const PAGES = ALL_PAGES.filter(({ path }) => !path.startsWith('docs/api/'));
