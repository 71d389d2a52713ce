// The report of the public types, by API Extractor.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { CompilerState, Extractor, ExtractorConfig, ExtractorLogLevel } from '@microsoft/api-extractor';
import type ts from 'typescript';
import type { Entry } from './surface.ts';

const HEAD = `<!-- Written by \`npm run api\`, with API Extractor. -->

# Report of the public types

Each import is a namespace that lists its exports. A declaration that none lists is a base of one that is. A line that
changes or goes here may break a user's program.

`;

/**
 * API Extractor takes one entry, so it is given one that has each import as a namespace. The program that it compiled
 * comes back too, as making another would double the time.
 */
export function extractReport(root: string, entries: readonly Entry[]): { report: string; program: ts.Program } {
  const folder = join(root, '.cache/api');
  const main = join(folder, 'imports.d.ts');
  const lines = entries.map(({ name, types }) => {
    const from = relative(folder, types)
      .replaceAll('\\', '/')
      .replace(/\.d\.ts$/, '.js');
    return `import * as helio_${name} from '${from}';\nexport { helio_${name} };\n`;
  });
  mkdirSync(folder, { recursive: true });
  writeFileSync(main, lines.join(''));

  const compilerOptions = { strict: true, module: 'nodenext', lib: ['es2022', 'dom'], types: [], skipLibCheck: true };
  // `findFaults` has these rules, and knows of inherited comments and hidden bases.
  const off = { logLevel: ExtractorLogLevel.None, addToApiReportFile: false };
  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(root, 'package.json'),
    configObject: {
      projectFolder: root,
      mainEntryPointFilePath: main,
      newlineKind: 'lf',
      compiler: { overrideTsconfig: { compilerOptions, files: [main] } },
      apiReport: {
        enabled: true,
        reportFileName: 'report',
        reportFolder: folder,
        reportTempFolder: folder,
        includeForgottenExports: true,
      },
      messages: {
        compilerMessageReporting: { default: { logLevel: ExtractorLogLevel.Error } },
        extractorMessageReporting: { default: off },
        tsdocMessageReporting: { default: off },
      },
    },
  });
  const compilerState = CompilerState.create(config);
  const { succeeded } = Extractor.invoke(config, {
    compilerState,
    localBuild: true,
    messageCallback(message) {
      message.handled = message.logLevel !== ExtractorLogLevel.Error;
    },
  });
  if (!succeeded) throw new Error('API Extractor failed.');

  const written = readFileSync(join(folder, 'report.api.md'), 'utf8');
  const declarations = written.slice(written.indexOf('```ts')).replace(/^ *\/\/.*\n/gm, '');
  return { report: HEAD + declarations, program: compilerState.program as ts.Program };
}
