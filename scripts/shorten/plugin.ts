// A plugin of the build. A minifier cannot shorten the names of members, as it cannot tell who else uses them. The type
// checker can, and for the core's classes that saves a tenth of the download.
import { join } from 'node:path';
import type { Rolldown } from 'tsdown';
import ts from 'typescript';
import { findRenames, NAME_METHODS, type Renames } from './renames.ts';

/** Its calls are marked as pure, so a bundler drops them. Where the package runs as it is, a stack trace has the full names. */
const NAMING = `
function nameMethods({ prototype }, names) {
	for (const key in names) Object.defineProperty(prototype[key], "name", { value: names[key] });
}
`;

/** The files that `file` needs at run time, and itself. */
function importsOf(program: ts.Program, file: ts.SourceFile, found = new Set<string>()): Set<string> {
  if (found.has(file.fileName)) return found;
  found.add(file.fileName);
  for (const statement of file.statements) {
    const isImport = ts.isImportDeclaration(statement) && !statement.importClause?.isTypeOnly;
    if (!isImport && !(ts.isExportDeclaration(statement) && !statement.isTypeOnly)) continue;
    const module = statement.moduleSpecifier && program.getTypeChecker().getSymbolAtLocation(statement.moduleSpecifier);
    if (module?.valueDeclaration) importsOf(program, module.valueDeclaration.getSourceFile(), found);
  }
  return found;
}

function readRenames(root: string): Renames {
  // The inspector is checked against the built types, so it meets no internal member.
  const config = { extends: './tsconfig.json', include: ['src'], exclude: ['src/inspector', 'src/kernels/simd'] };
  const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  const program = ts.createProgram(fileNames, options);
  const entry = program.getSourceFile(join(root, 'src/index.ts')) as ts.SourceFile;
  const core = importsOf(program, entry);
  const files = fileNames.map((name) => program.getSourceFile(name) as ts.SourceFile);
  return findRenames(program, files, entry, (file) => core.has(file));
}

/** Shortens the internal members of the core's classes, in every entry alike. */
export function shortenMembers(root: string): Rolldown.Plugin {
  let renames: Renames;
  return {
    name: 'shorten-members',
    buildStart() {
      renames = readRenames(root);
    },
    transform: {
      filter: { id: /\.ts$/ },
      handler: (_, id) => renames.sources[id.replaceAll('\\', '/')] ?? null,
    },
    generateBundle: {
      order: 'post',
      handler(_, bundle) {
        for (const file of Object.values(bundle)) {
          if (file.type !== 'chunk') continue;
          if (file.code.includes(NAME_METHODS))
            file.code = file.code.replaceAll(NAME_METHODS, '/* @__PURE__ */ nameMethods') + NAMING;
          for (const [, name] of file.code.matchAll(/^declare (?:abstract )?class (\w+)/gm)) {
            if (renames.classes.includes(name)) this.error(`${file.fileName} shows the internal class ${name}`);
          }
        }
      },
    },
  };
}
