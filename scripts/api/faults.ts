// The rules that every export keeps.
import ts from 'typescript';
import { type Export, type Surface, signaturesOf } from './surface.ts';

/** One line for each breach, each once. */
export function findFaults(surface: Surface): string[] {
  const faults = new Set<string>();
  const meanings = new Map<string, ts.Declaration>();
  for (const [entry, exports] of surface.exports) {
    if (entry.summary === '') faults.add(`${entry.specifier}: its index.ts does not start with a comment`);
    for (const each of exports) {
      for (const fault of faultsOf(each, surface)) faults.add(`${entry.specifier}: ${fault}`);
      const [declaration] = each.declarations;
      if ((meanings.get(each.name) ?? declaration) !== declaration) {
        faults.add(`${entry.specifier}: ${each.name} means something else in another import`);
      }
      meanings.set(each.name, declaration);
    }
  }
  return [...faults];
}

function* faultsOf(each: Export, surface: Surface): Iterable<string> {
  const { name, doc, members } = each;
  if (doc === '') yield `${name} has no doc comment`;
  for (const member of members) if (member.doc === '') yield `${name}.${member.name} has no doc comment`;
  for (const named of signaturesOf(each).flatMap((node) => surface.namedBy(node))) {
    if (surface.homesOf(named).length === 0) yield `${name} names ${named.name}, which no import exports`;
  }
  const isClass = each.declarations.some(ts.isClassDeclaration);
  if (isClass && each.isValue && !members.some((member) => member.name === 'constructor')) {
    yield `${name} has no public constructor, so it must be exported as a type`;
  }
}
