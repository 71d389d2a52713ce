// What the manual's text points at is there: pages, headings, files and names.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { Scene } from 'helio-scene';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { Renderer } from '../../src/webgpu/renderer.ts';
import { ALL_PAGES, PAGES, ROOT } from './pages.ts';

/** As GitHub makes them. */
function anchorsOf(prose: string): string[] {
  const slugs = Array.from(prose.matchAll(/^#+ (.*)$/gm), ([, heading]) =>
    heading
      .replace(/\]\(.*?\)/g, '')
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
  const counts = new Map<string, number>();
  const numbered = slugs.map((slug) => {
    const count = counts.get(slug) ?? 0;
    counts.set(slug, count + 1);
    return count === 0 ? slug : `${slug}-${count}`;
  });
  return [...numbered, ...Array.from(prose.matchAll(/<a (?:id|name)="(.*?)"/g), ([, id]) => id)];
}

const ANCHORS = new Map(ALL_PAGES.map(({ path, prose }) => [path, anchorsOf(prose)]));

const LINKS = ALL_PAGES.flatMap(({ path, prose }) =>
  Array.from(prose.replace(/`[^`]+`/g, '').matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g), ([, file, anchor]) => ({
    from: path,
    to: file ? posix.join(posix.dirname(path), file) : path,
    anchor,
  })),
);

const textsIn = (folders: string[]): string[] =>
  folders.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
      .filter((path) => /(?<!\.generated)\.(tsx?|wgsl)$/.test(path))
      .map((path) => readFileSync(join(ROOT, folder, path), 'utf8')),
  );
const SOURCE = textsIn(['src', 'bench', 'examples', 'scripts']).join('\n');

const faultySpans = (isFaulty: (span: string, page: string) => boolean): string[] =>
  PAGES.flatMap(({ path, spans }) => spans.filter((span) => isFaulty(span, path)).map((span) => `${path}: ${span}`));

test('every link leads to a file, and to a heading of it', () => {
  const broken = LINKS.filter(({ to, anchor }) =>
    anchor ? !ANCHORS.get(to)?.includes(anchor) : !existsSync(join(ROOT, to)),
  );
  expect(LINKS.length).toBeGreaterThan(100);
  expect(broken.map(({ from, to, anchor }) => `${from}: ${to}#${anchor ?? ''}`)).toEqual([]);
});

test('every page is in the README, or in the overview of its folder', () => {
  const isListed = (page: string) =>
    LINKS.some(({ from, to }) => to === page && ['README.md', `${posix.dirname(page)}/README.md`].includes(from));
  expect(ALL_PAGES.map(({ path }) => path).filter((path) => !isListed(path))).toEqual(['README.md']);
});

test('the files and imports that the text names are there, and so are the pages that the source names', () => {
  const isGone = (path: string) => !existsSync(join(ROOT, path));
  expect(
    faultySpans((span) => /^(src|tests|bench|examples|scripts|docs)\/[\w./-]*$/.test(span) && isGone(span)),
  ).toEqual([]);
  expect(
    faultySpans((span) => /^helio-scene\/[\w.-]+$/.test(span) && !(`.${span.slice(11)}` in manifest.exports)),
  ).toEqual([]);
  expect(SOURCE.match(/\bdocs\/[\w/-]+\.\w+/g).filter(isGone)).toEqual([]);
});

test('the members that the text names are there', () => {
  const scene = new Scene();
  const owners = {
    scene,
    view: scene.createView(),
    renderer: Object.assign(Object.create(Renderer.prototype), { stats: 0 }),
  };
  // That page has a three.js renderer too.
  const isGone = ([, owner, member]: string[], page: string) =>
    !(member in owners[owner]) && !(owner === 'renderer' && page.endsWith('/three.md'));
  const members = (span: string) => [...span.matchAll(/(?<![\w./-])(scene|view|renderer)\.(?!ts\b|html\b)(\w+)/g)];
  expect(faultySpans((span, page) => members(span).some((match) => isGone(match, page)))).toEqual([]);
});

/** Names from other people's programs and formats, which the source has no use for. */
const FOREIGN = ['getObjectByName', 'moduleResolution'];

test('each name in camel case that the text quotes occurs in the source', () => {
  const words = new Set([...SOURCE.match(/\w+/g), ...FOREIGN]);
  expect(faultySpans((span) => span.match(/\b[a-z]+[A-Z]\w*/g)?.some((name) => !words.has(name)))).toEqual([]);
});
