import { createHash } from 'node:crypto';
import type { BigIntStats } from 'node:fs';
import { access, constants, readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { HelioError, quote } from '../../base/errors.ts';
import { locateSibling } from '../../formats/source/disk.ts';
import { ReadFailure } from '../../formats/source/read-failure.ts';
import { ABSENT, isPassedOver, isSceneFile, type Session } from '../../inspector/app/protocol.ts';
import { Refusal } from './refusal.ts';

/** A walk from the top of a large folder ends after this many entries, so that the page starts at once. */
const MOST_ENTRIES = 20_000;

/** An editor that saves by renaming may keep the size and the time, but not the inode. */
export const stampOf = ({ ino, size, mtimeNs, ctimeNs }: BigIntStats): string =>
  `"${[ino, size, mtimeNs, ctimeNs].map((value) => value.toString(36)).join('-')}"`;

/** The one folder that the page may read: its regular files, but for hidden ones and those that a link leads out to. */
export class ServedFolder {
  /** It names the folder, so that a page left open is not given namesakes from the next one served on its port. */
  readonly url: string;
  private readonly root: string;
  /** The file that the user named, which alone may be hidden, or a link that leads out. */
  private readonly named: string | null;

  private constructor(root: string, named: string | null) {
    this.root = root;
    this.named = named;
    this.url = `/files/${createHash('sha256').update(root).digest('hex').slice(0, 12)}/`;
  }

  /** For a file's folder, or a folder that holds a scene file. */
  static async open(path: string): Promise<ServedFolder> {
    const unfit = (why: string) => new HelioError('INVALID_FILE', `${quote(path)} ${why}`);
    if (/^https?:\/\//i.test(path)) throw unfit('is a URL; download it, and give its path');
    const status = await access(path, constants.R_OK)
      .then(() => stat(path))
      .catch(({ code }) => {
        throw unfit(['ENOENT', 'ENOTDIR'].includes(code) ? 'was not found' : `could not be read (${code})`);
      });
    if (status.isFile()) return new ServedFolder(await realpath(dirname(resolve(path))), basename(path));
    if (!status.isDirectory()) throw unfit('is not a regular file');
    const folder = new ServedFolder(await realpath(path), null);
    if ((await folder.findScenes()).length === 0) throw unfit('is a folder that holds no scene file');
    return folder;
  }

  async describe(): Promise<Session> {
    return { name: basename(this.root), url: this.url, paths: this.named ? [this.named] : await this.findScenes() };
  }

  /** Where a file is on the disk, from its decoded path in the folder. */
  async locate(path: string): Promise<string> {
    if (path === this.named) return join(this.root, path);
    if (path.includes('\0')) throw new Refusal(400, 'is not a path');
    refuseHidden(path.split(/[/\\]/));
    const real = await locateSibling(pathToFileURL(this.root + sep), [path], true).catch((error) => {
      // One answer for both, so that a link to another folder does not tell what is in it.
      throw error instanceof ReadFailure ? new Refusal(404, 'was not found, or links out of the folder') : error;
    });
    refuseHidden(relative(this.root, real).split(sep));
    return real;
  }

  stamp(path: string): Promise<string> {
    return this.locate(path)
      .then((real) => stat(real, { bigint: true }))
      .then((status) => (status.isFile() ? stampOf(status) : ABSENT))
      .catch(() => ABSENT);
  }

  /** Breadth first, so what a cut leaves out lies deepest. */
  private async findScenes(): Promise<string[]> {
    const scenes: string[] = [];
    const folders = [''];
    let seen = 0;
    for (const folder of folders) {
      if (seen > MOST_ENTRIES) break;
      const entries = await readdir(join(this.root, folder), { withFileTypes: true }).catch(() => []);
      seen += entries.length;
      for (const entry of entries) {
        const path = folder + entry.name;
        if (isPassedOver(entry.name)) continue;
        if (entry.isDirectory()) folders.push(`${path}/`);
        else if (isSceneFile(path) && (entry.isFile() || (await this.stamp(path)) !== ABSENT)) scenes.push(path);
      }
    }
    return scenes;
  }
}

function refuseHidden(steps: readonly string[]): void {
  if (steps.includes('..')) throw new Refusal(403, 'is outside the folder');
  if (steps.some((step) => step.startsWith('.'))) throw new Refusal(403, 'is hidden, and hidden files are not served');
}
