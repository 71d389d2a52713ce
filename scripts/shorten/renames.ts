import ts from 'typescript';
import { Families, type Family, type Member } from './families.ts';
import { Uses } from './uses.ts';

/** The commonest letters of minified code first. */
const LETTERS = 'etisrnoahlcdufmpgwybxvkMSAjqzBCDEFGHIJKLNOPQRTUVWXYZ_$';
/** Stands for the call that gives methods their names back, until the bundler is done: it would drop a pure one. */
export const NAME_METHODS = '__nameMethods';

export interface Renames {
  /** The new text of each file that has one. */
  readonly sources: Record<string, string>;
  /** The classes that have lost a name. */
  readonly classes: string[];
}

/**
 * Gives short names to the members that nothing outside `files` can reach. It takes the families whose first class
 * `isShortened`, but for those of the classes that `entry` exports.
 */
export function findRenames(
  program: ts.Program,
  files: readonly ts.SourceFile[],
  entry: ts.SourceFile,
  isShortened: (file: string) => boolean,
): Renames {
  const checker = program.getTypeChecker();
  const classes = files.flatMap(classesIn);
  const families = new Families(checker, classes);
  for (const symbol of checker.getExportsOfModule(checker.getSymbolAtLocation(entry) as ts.Symbol)) {
    const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    const family = families.ofClass(target.valueDeclaration);
    if (family) family.isOpen = true;
  }
  const chosen = families.all.filter(
    ({ isOpen, classes }) => !isOpen && classes.some((each) => isShortened(each.getSourceFile().fileName)),
  );
  families.choose(chosen);
  new Uses(checker, families).find(files);
  const names = chooseNames(chosen, isShortened);
  const renamed = chosen.filter(({ members }) => [...members.values()].some((member) => names.has(member)));
  return { sources: rewrite(renamed, names), classes: renamed.flatMap(({ classes }) => classes.map(nameOf)) };
}

const nameOf = ({ name }: ts.ClassDeclaration): string => name?.text ?? 'default';

function classesIn(node: ts.Node): ts.ClassDeclaration[] {
  const found = ts.isClassDeclaration(node) ? [node] : [];
  ts.forEachChild(node, (child) => void found.push(...classesIn(child)));
  return found;
}

/** Each family starts the alphabet anew, with its busiest member, so that the same few letters make most of the text. */
function chooseNames(families: readonly Family[], counts: (file: string) => boolean): Map<Member, string> {
  const weight = ({ places }: Member): number => places.filter((each) => counts(each.getSourceFile().fileName)).length;
  const names = new Map<Member, string>();
  for (const { members } of families) {
    let next = 0;
    for (const member of [...members.values()].sort((a, b) => weight(b) - weight(a))) {
      if (member.keptFor !== null) continue;
      while (members.has(shortName(next))) next++;
      names.set(member, shortName(next++));
    }
  }
  return names;
}

function shortName(i: number): string {
  return LETTERS[i % LETTERS.length] + (i < LETTERS.length ? '' : shortName(Math.floor(i / LETTERS.length) - 1));
}

function rewrite(families: readonly Family[], names: ReadonlyMap<Member, string>): Record<string, string> {
  const edits = new Map<ts.SourceFile, { start: number; end: number; text: string }[]>();
  const edit = (node: ts.Node, start: number, end: number, text: string): void => {
    const file = node.getSourceFile();
    if (!edits.get(file)?.push({ start, end, text })) edits.set(file, [{ start, end, text }]);
  };
  for (const [{ places }, short] of names) {
    for (const place of places) {
      const { parent } = place;
      const isShorthand = ts.isBindingElement(parent) && !parent.propertyName;
      edit(place, place.getStart(), place.end, isShorthand ? `${short}: ${place.text}` : short);
    }
  }
  for (const { classes, members } of families) {
    for (const each of classes) {
      const methods = each.members.flatMap((element) => {
        const member = ts.isMethodDeclaration(element) && element.body && members.get(element.name.getText());
        return member && names.has(member) && member.declarations.includes(element) ? member : [];
      });
      const pairs = methods.map((method) => `${names.get(method)}: '${method.name}'`);
      if (pairs.length > 0)
        edit(each, each.end, each.end, ` ${NAME_METHODS}(${nameOf(each)}, { ${pairs.join(', ')} });`);
    }
  }
  const sources: Record<string, string> = {};
  for (const [{ fileName, text }, list] of edits) {
    sources[fileName] = list
      .sort((a, b) => b.start - a.start)
      .reduce((code, edit) => code.slice(0, edit.start) + edit.text + code.slice(edit.end), text);
  }
  return sources;
}
