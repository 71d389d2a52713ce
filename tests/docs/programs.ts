// Joins a page's blocks into programs, by the rules under "The manual" in docs/contributing.md.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Block, PAGES, ROOT } from './pages.ts';

export interface Program {
  /** The page, and the line of its first block. */
  name: string;
  /** Flat, and with the ending of its language. */
  file: string;
  /** Each line is where it is in the page, so an error names the page's line. */
  source: string;
  /** The block around the source, if that is a script in a page. */
  html: string | null;
  needsBrowser: boolean;
  /** What it must print: the comments after its calls of `console.log`. */
  promised: string[];
}

const ENDINGS = { ts: 'ts', tsx: 'tsx', js: 'js', diff: 'js', html: 'js' };
/** The other languages that a block may name. One that is misspelt would else go unchecked. */
export const LANGUAGES = [...Object.keys(ENDINGS), 'sh', 'json', 'jsonl', 'wgsl', 'text', ''];

const SCRIPT = /(?<=<script type="module">).*?(?=<\/script>)/s;

function codeOf({ language, code }: Block): string {
  if (language === 'diff') return code.replace(/^-.*$/gm, '').replace(/^\+/gm, ' ');
  if (language !== 'html') return code;
  const script = SCRIPT.exec(code);
  return script ? code.slice(0, script.index).replace(/.+/g, '') + script[0] : '';
}

const importsOf = ({ code }: Block): string[] =>
  Array.from(code.matchAll(/^import (?:type )?\{(.*?)\}/gms)).flatMap(([, names]) => names.match(/\w+(?=\s*(,|$))/g));

function group(blocks: Block[]): Block[][] {
  const groups: Block[][] = [];
  let open: Block[] | null = null;
  for (const block of blocks.filter(({ language }) => language in ENDINGS)) {
    if (block.language !== 'ts') groups.push([block]);
    else if (open && !open.flatMap(importsOf).some((name) => importsOf(block).includes(name))) open.push(block);
    else {
      open = [block];
      groups.push(open);
    }
  }
  return groups;
}

export const usesGivenRenderer = (source: string): boolean =>
  /\brenderer\b/.test(source) && !/\bconst renderer\b/.test(source);

function programOf(path: string, blocks: Block[]): Program {
  const [{ language, line, code }] = blocks;
  let source = '';
  for (const block of blocks) source += '\n'.repeat(block.line - source.split('\n').length) + codeOf(block);
  const bare = source.replace(/\/\/ .*$/gm, '');
  return {
    name: `${path}:${line}`,
    file: `${path.replace(/^docs\/|\.md$/g, '').replaceAll('/', '-')}-${line}.${ENDINGS[language]}`,
    source: `${language === 'tsx' ? '/** @jsxImportSource react */' : ''}${source}\nexport {};\n`,
    html: language === 'html' ? code : null,
    needsBrowser:
      language === 'html' ||
      bare.includes('three/addons/') ||
      /\b(document\.|canvas\b|addEventListener\(|requestAnimationFrame\(|fetch\()/.test(bare) ||
      usesGivenRenderer(bare),
    promised: Array.from(source.matchAll(/^\s*console\.log\(.*\); \/\/ (.*)$/gm), ([, printed]) => printed),
  };
}

export const PROGRAMS = PAGES.flatMap(({ path, blocks }) => group(blocks).map((each) => programOf(path, each)));

/** Writes them inside the package, where its name and its dependencies resolve. Returns the folder. */
export function writePrograms(name: string): string {
  const folder = join(ROOT, '.cache/docs', name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const { file, source } of PROGRAMS) writeFileSync(join(folder, file), source);
  return folder;
}
