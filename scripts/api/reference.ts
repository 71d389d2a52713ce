// The API reference: a page of Markdown for each import, and their index.
import ts from 'typescript';
import type { Entry, Export, Item, Surface } from './surface.ts';

const NOTICE = '<!-- Written by `npm run api` from the doc comments. Edit those. -->';

const printer = ts.createPrinter({ removeComments: true });

/** A declaration, or a part of one, on one line. The bundler numbers names that clash, as in `Scene$1`. */
const print = (node: ts.Node): string =>
  printer
    .printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())
    .replace(/\s+/g, ' ')
    .replace(/(\w)\$\d+/g, '$1')
    .replace(/;( }|$)/g, '$1')
    .replaceAll('"', "'");

const printTypeParameters = (list?: readonly ts.TypeParameterDeclaration[]): string =>
  list ? `<${list.map(print).join(', ')}>` : '';

const printCall = (name: string, call: ts.SignatureDeclarationBase): string =>
  `${name}${printTypeParameters(call.typeParameters)}(${call.parameters.map(print).join(', ')})`;

const cell = (text: string): string => text.replace(/\s+/g, ' ').replaceAll('|', '\\|');

const table = (heads: string[], rows: string[][]): string =>
  [heads, heads.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');

/** How a function is called, be it declared as one or as a constant. */
function callOf(declaration: ts.Declaration): ts.SignatureDeclarationBase | undefined {
  if (ts.isFunctionDeclaration(declaration)) return declaration;
  const type = ts.isVariableDeclaration(declaration) ? declaration.type : undefined;
  return type && ts.isFunctionTypeNode(type) ? type : undefined;
}

/** The sections of a page, in order. */
function groupsOf(exports: readonly Export[]): [title: string, Export[]][] {
  const isClass = (each: Export): boolean => each.declarations.some(ts.isClassDeclaration);
  return Object.entries({
    Classes: exports.filter((each) => each.isValue && isClass(each)),
    Functions: exports.filter((each) => each.isValue && !isClass(each)),
    Types: exports.filter((each) => !each.isValue),
  }).filter(([, group]) => group.length > 0);
}

/** The link to each export's heading. Anchors have no case, so of `snap` and `Snap` the second is `#snap-1`. */
function linksTo(page: string, exports: readonly Export[]): [name: string, link: string][] {
  const taken = new Set<string>();
  return groupsOf(exports).flatMap(([, group]) =>
    group.map(({ name }): [string, string] => {
      const anchor = name.toLowerCase() + (taken.has(name.toLowerCase()) ? '-1' : '');
      taken.add(anchor);
      return [name, `${page}#${anchor}`];
    }),
  );
}

class Page {
  private readonly surface: Surface;
  private readonly entry: Entry;
  /** The link to each export, by its name, which `findFaults` holds to one meaning. */
  private readonly links: ReadonlyMap<string, string>;

  constructor(surface: Surface, entry: Entry) {
    this.surface = surface;
    this.entry = entry;
    // A type that several imports export is linked on this page, or else on the first that has it.
    const pages = [...surface.exports].reverse().sort(([a], [b]) => Number(a === entry) - Number(b === entry));
    this.links = new Map(pages.flatMap(([home, exports]) => linksTo(home === entry ? '' : `${home.name}.md`, exports)));
  }

  write(exports: readonly Export[]): string {
    const groups = groupsOf(exports);
    const contents = groups.map(
      ([title, group]) => `**${title}:** ${group.map(({ name }) => `[${name}](${this.links.get(name)})`).join(' · ')}`,
    );
    const sections = groups.flatMap(([title, group]) => [
      `## ${title}`,
      ...group.flatMap((each) => this.section(each)),
    ]);
    const head = [NOTICE, `# \`${this.entry.specifier}\``, `${this.entry.summary} [All imports](README.md).`];
    return `${[...head, ...contents, ...sections].filter(Boolean).join('\n\n')}\n`;
  }

  /** Code in which the package's own types, among those that `nodes` name, are links. */
  private code(text: string, ...nodes: readonly ts.Node[]): string {
    const named = new Set(nodes.flatMap((node) => this.surface.namedBy(node)).map(({ name }) => name.split('$')[0]));
    if (named.size === 0 && !text.includes('`')) return `\`${text}\``;
    const linked = text
      .replace(/[[\]<>*_`$]/g, '\\$&')
      .replace(/\b[A-Z]\w*/g, (name) => (named.has(name) ? `[${name}](${this.links.get(name)})` : name));
    return `<code>${linked}</code>`;
  }

  private section(each: Export): string[] {
    const { name, doc, declarations, bases, members } = each;
    const extended = bases.map((base) => this.code(print(base), base)).join(' and ');
    const isMethod = ({ declarations: [first] }: Item): boolean =>
      ts.isMethodSignature(first) || ts.isMethodDeclaration(first) || ts.isConstructorDeclaration(first);
    const properties = members.filter((member) => !isMethod(member)).map((member) => this.propertyRow(member));
    const methods = members.filter(isMethod).map((member) => this.methodRow(name, member));
    return [
      `### ${name}`,
      declarations.flatMap((declaration) => this.signature(each, declaration) ?? []).join('<br>'),
      bases.length > 0 ? `${doc} Extends ${extended}.` : doc,
      properties.length > 0 ? table(['Property', 'Type', 'Meaning'], properties) : '',
      methods.length > 0 ? table(['Method', 'Returns', 'Meaning'], methods) : '',
    ];
  }

  /** Nothing for a type that its members' tables describe. */
  private signature({ name }: Export, declaration: ts.Declaration): string | undefined {
    const call = callOf(declaration);
    if (call) return this.code(`${printCall(name, call)}: ${call.type ? print(call.type) : 'void'}`, call);
    if (ts.isVariableDeclaration(declaration)) return this.code(print(declaration), declaration);
    const { typeParameters } = declaration as ts.DeclarationWithTypeParameterChildren;
    const head = `${name}${printTypeParameters(typeParameters)}`;
    if (ts.isTypeAliasDeclaration(declaration) && !ts.isTypeLiteralNode(declaration.type)) {
      return this.code(`${typeParameters ? `${head} = ` : ''}${print(declaration.type)}`, declaration);
    }
    return typeParameters && this.code(head, ...typeParameters);
  }

  private propertyRow({ name, doc, declarations }: Item): string[] {
    const types = (declarations as ts.PropertySignature[]).flatMap(({ type }) => type ?? []);
    const { questionToken, initializer } = declarations[0] as ts.PropertyDeclaration;
    const type = [...new Set((initializer ? [initializer] : types).map(print))].join(' | ');
    return [`\`${name}${questionToken ? '?' : ''}\``, this.code(type, ...types), doc];
  }

  private methodRow(owner: string, { name, doc, declarations }: Item): string[] {
    const overloads = declarations as ts.MethodDeclaration[];
    const [first] = overloads;
    let label = `${name}${first.questionToken ? '?' : ''}`;
    if (name === 'constructor') label = `new ${owner}`;
    else if (ts.getCombinedModifierFlags(first) & ts.ModifierFlags.Static) label = `${owner}.${name}`;
    return [
      overloads
        .map((call) => this.code(printCall(label, call), ...call.parameters, ...(call.typeParameters ?? [])))
        .join('<br>'),
      overloads.map(({ type }) => (type && print(type) !== 'void' ? this.code(print(type), type) : '')).join('<br>'),
      doc,
    ];
  }
}

function writeIndex(surface: Surface): string {
  const rows = [...surface.exports].map(([{ specifier, name, summary }, exports]) => [
    `[\`${specifier}\`](${name}.md)`,
    summary,
    linksTo(
      `${name}.md`,
      exports.filter((each) => each.isValue),
    )
      .map(([each, link]) => `[${each}](${link})`)
      .join(', '),
  ]);
  return `${[
    NOTICE,
    '# API reference',
    'Every export of each import, with the doc comments that an editor shows. [The report](report.api.md) has the same types as bare declarations.',
    table(['Import', 'Is for', 'Functions and classes'], rows),
  ].join('\n\n')}\n`;
}

/** The text of each page, by its file's name. */
export function writeReference(surface: Surface): Map<string, string> {
  const pages = new Map([['README.md', writeIndex(surface)]]);
  for (const [entry, exports] of surface.exports)
    pages.set(`${entry.name}.md`, new Page(surface, entry).write(exports));
  return pages;
}
