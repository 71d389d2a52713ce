import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { HelioError } from '../../base/errors.ts';
import { packageFolder } from '../installation.ts';
import { printWarning } from '../terminal.ts';
import { PAGE_MODULE } from './modules.ts';
import { ServedFolder } from './served-folder.ts';
import { type Site, startServer, type ViewServer } from './server.ts';

export interface ViewCommandOptions {
  port?: number;
  open: boolean;
  findRepeats?: boolean;
}

/** A browser keeps the page's settings by its port. */
const USUAL_PORT = 4350;
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Serves the inspector until the process is told to end. */
export async function runView(
  file: string | undefined,
  { port, open, findRepeats }: ViewCommandOptions,
): Promise<void> {
  const folder = file === undefined ? null : await ServedFolder.open(file);
  const built = join(packageFolder(), 'dist');
  const server = await listen({ built, folder, findRepeats }, port);
  try {
    if (!existsSync(join(built, PAGE_MODULE))) {
      throw new HelioError('NOT_READY', 'the inspector is not built; run: npm run build');
    }
    // Before the URL is out, as a script that reads it may end the process at once.
    const ended = new Promise((resolve) => {
      for (const signal of ENDING_SIGNALS) process.once(signal, resolve);
    });
    process.stdout.write(`${server.url}\n`);
    if (process.stderr.isTTY) process.stderr.write('The inspector is at this address until you press Ctrl+C.\n');
    if (open) openBrowser(server.url);
    await ended;
  } finally {
    await server.close();
  }
}

async function listen(site: Site, port: number | undefined): Promise<ViewServer> {
  try {
    return await startServer(site, port ?? USUAL_PORT);
  } catch (cause) {
    if (port === undefined) return listen(site, 0);
    const { code } = cause as NodeJS.ErrnoException;
    const remedy = 'give another with --port, or none for a free one';
    if (code === 'EADDRINUSE') throw new HelioError('IN_USE', `port ${port} is in use; ${remedy}`, { cause });
    throw new HelioError('INVALID_ARGUMENT', `port ${port} cannot be listened on (${code}); ${remedy}`, { cause });
  }
}

function openBrowser(url: string): void {
  const openers: Record<string, string[]> = { darwin: ['open'], win32: ['rundll32', 'url.dll,FileProtocolHandler'] };
  const [command, ...args] = openers[process.platform] ?? ['xdg-open'];
  const tell = () => printWarning('no browser could be started; open the address yourself');
  // Detached, or Ctrl+C would end a browser that it started.
  spawn(command, [...args, url], { stdio: 'ignore', detached: true })
    .on('error', tell)
    .on('exit', (status) => status && tell())
    .unref();
}
