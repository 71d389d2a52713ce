import { formatBytes } from '../../ui/format.ts';
import type { Task } from '../document.ts';
import { ABSENT } from '../protocol.ts';
import { type Folder, folderOf } from './folder.ts';

/** One pass over a file and all that it refers to. It notes what it read, and so what there is to watch. */
export class Reading {
  readonly folder: Folder;
  readonly path: string;
  readonly task: Task;
  /** By path, for the files that were not there too. */
  readonly stamps = new Map<string, string>();
  /** What the user can do about the files that could not be had. */
  readonly advice = new Set<string>();
  private loaded = 0;
  private total = 0;

  constructor(folder: Folder, path: string, task: Task) {
    this.folder = folder;
    this.path = path;
    this.task = task;
  }

  async readMain(): Promise<Uint8Array> {
    const bytes = await this.read(this.path).catch((cause: Error) => {
      throw new Error(`It ${cause.message}`, { cause });
    });
    if (!bytes?.length) throw new Error(`It ${bytes ? 'is empty' : 'was not found'}`);
    return bytes;
  }

  /** For an importer, whose paths start at the main file. */
  readonly resolve = async (written: string): Promise<Uint8Array | null> => {
    if (/^(https?:)?\/\//i.test(written)) {
      this.advice.add('The inspector fetches nothing from other servers. Put those files beside this one.');
      return null;
    }
    const path = joinPath(folderOf(this.path), written);
    const bytes = await this.read(path ?? written, path === null).catch(({ message }: Error) => {
      this.advice.add(`"${written}" ${message}.`);
      return null;
    });
    if (bytes) return bytes;
    if (path === null) {
      const how = this.folder.urlOf ? 'Give "helio view"' : 'Open';
      this.advice.add(`It refers to files outside its folder. ${how} a folder that holds them all.`);
    } else if (!this.folder.urlOf) {
      this.advice.add('Open it together with the files that it refers to, or open their folder.');
    }
    return null;
  };

  /** Whether no file has changed since it was read, so that they are all of one version. */
  async isCurrent(): Promise<boolean> {
    const read = [...this.stamps];
    const now = await this.folder.stamps?.(read.map(([path]) => path));
    return now?.every((stamp, i) => stamp === read[i][1]) ?? true;
  }

  private async read(path: string, isOutside = false): Promise<Uint8Array | null> {
    // The server would refuse, but the user may have picked the file along with the others.
    if (isOutside && this.folder.urlOf) return null;
    const { signal, report } = this.task;
    this.stamps.set(path, ABSENT);
    const file = await this.folder.open(path, signal).catch(async (error) => {
      // A file that is there and cannot be read must not count as changed for ever.
      const [stamp = ABSENT] = (await this.folder.stamps?.([path]).catch(() => [])) ?? [];
      this.stamps.set(path, stamp);
      throw error;
    });
    if (!file) return null;
    this.stamps.set(path, file.stamp);
    this.total += file.size;
    const reader = file.stream.getReader();
    try {
      const bytes = new Uint8Array(file.size);
      let length = 0;
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        signal.throwIfAborted();
        bytes.set(chunk.value, length);
        length += chunk.value.length;
        this.loaded += chunk.value.length;
        report(`Reading: ${formatBytes(this.loaded)} of ${formatBytes(this.total)}`, this.loaded / this.total);
      }
      return bytes.subarray(0, length);
    } catch (cause) {
      reader.cancel().catch(() => {});
      const why = cause instanceof RangeError ? 'is too large for this browser' : 'changed or went while it was read';
      throw new Error(why, { cause });
    }
  }
}

/** `path` is normalised, so it has `..` only at its start. Null if it is absolute, or climbs above the top. */
function joinPath(folder: string, path: string): string | null {
  if (/^(\/|[a-z]:|file:)/i.test(path)) return null;
  const above = folder.split('/').slice(0, -1);
  const steps = path.split('/');
  for (; steps[0] === '..'; steps.shift()) if (above.pop() === undefined) return null;
  return [...above, ...steps].join('/');
}
