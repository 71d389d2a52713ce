// Builds the package, unless it is built from the files as they are. npm runs this in `ci`, `install` and `pack`, and
// twice for an install from git. It is JavaScript, as it may have to install the tools that run TypeScript.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';

/** What the build reads and what it writes. The inspector's gallery comes from the examples. */
const WATCHED = [
  'src',
  'examples',
  'scripts',
  'dist',
  'package.json',
  'package-lock.json',
  'tsconfig.json',
  'tsdown.config.ts',
];
const STAMP = '.cache/built';

function digest() {
  const hash = createHash('sha256');
  for (const paths = WATCHED.filter(existsSync); paths.length > 0; ) {
    const path = paths.pop();
    if (statSync(path).isFile()) hash.update(`${path}\0`).update(readFileSync(path));
    else paths.push(...readdirSync(path).map((name) => join(path, name)));
  }
  return hash.digest('hex');
}

/** In this folder, whatever the npm that started us was told. Its output goes to stderr, as `npm pack` prints a name. */
function npm(line) {
  const inherited = /^npm_config_(global|location|prefix|dry_run|json|allow_scripts)$/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)));
  try {
    execSync(`npm ${line}`, { env, stdio: ['ignore', process.stderr, process.stderr] });
  } catch {
    process.exit(1);
  }
}

if (!existsSync('node_modules/tsdown')) {
  const { npm_config_global: isGlobal, npm_config_install_links: copiesLinks } = process.env;
  // npm would report success, and leave a link to a temporary clone that it has deleted.
  if (isGlobal && !copiesLinks && basename(process.cwd()).startsWith('git-clone')) {
    console.error('To install helio-scene globally from git, add --install-links to the same line.');
    process.exit(1);
  }
  console.error('Installing the tools that build helio-scene.');
  npm('ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error');
}
if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== digest()) {
  console.error('Building helio-scene.');
  npm('run --silent build');
  writeFileSync(STAMP, digest());
}
