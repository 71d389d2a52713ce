// Files that the user picked or dropped. They are read where they are, and sent nowhere.
import type { Task } from '../document.ts';
import { ABSENT, isPassedOver } from '../protocol.ts';
import { type Folder, nameOf } from './folder.ts';

type FileGetter = () => Promise<File>;

const stampOf = (file: File | null): string => (file ? `${file.size}-${file.lastModified}` : ABSENT);
const fold = (path: string): string => path.normalize().toLowerCase();

/** A picked file is a snapshot, which never tells of a change. */
export function pickedFolder(files: readonly File[]): Folder {
  const entries = files.map((file): [string, FileGetter] => [file.webkitRelativePath || file.name, async () => file]);
  const { stamps: _stamps, ...folder } = localFolder(new Map(entries), null);
  return folder;
}

/** Takes what a drop holds, which is gone once its event has ended. The result walks the folders among that. */
export function takeDrop({ items, files }: DataTransfer): (task: Task) => Promise<Folder> {
  const tops = Array.from(items, (item) => item.webkitGetAsEntry()).filter((entry) => entry !== null);
  const plain = [...files];
  return async ({ signal, report }) => {
    // What is dragged out of an archive or another page is on no disk.
    if (tops.length < plain.length || tops.length === 0) return pickedFolder(plain);
    const found = new Map<string, FileGetter>();
    const entries = [...tops];
    for (const entry of entries) {
      if (entry.isFile) {
        found.set(entry.fullPath.slice(1), () => fileOf(entry));
        continue;
      }
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      for (let batch = await next(); batch.length > 0; batch = await next()) {
        signal.throwIfAborted();
        for (const child of batch) if (!isPassedOver(child.name)) entries.push(child);
        report(`Found ${entries.length.toLocaleString('en')} files and folders`);
      }
    }
    return localFolder(found, tops[0].filesystem.root);
  };
}

/** Each call looks at the disk anew. */
const fileOf = (entry: FileSystemEntry) =>
  new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));

function localFolder(files: ReadonlyMap<string, FileGetter>, root: FileSystemDirectoryEntry | null): Folder {
  const folded = new Map(Array.from(files, ([path, get]) => [fold(path), get]));
  /** A file that was written after the drop. */
  const later = (path: string) =>
    new Promise<FileSystemEntry>((resolve, reject) => (root ? root.getFile(path, {}, resolve, reject) : reject()));

  function find(path: string): Promise<File | null> {
    // Files that are chosen one by one have lost their folders, so `textures/wood.png` is then `wood.png`.
    const get = files.get(path) ?? folded.get(fold(path)) ?? folded.get(fold(nameOf(path)));
    return (get?.() ?? later(path).then(fileOf)).catch(() => null);
  }

  return {
    paths: [...files.keys()].filter((path) => !path.includes('/') || !path.split('/').slice(1).some(isPassedOver)),
    async open(path) {
      const file = await find(path);
      return file && { size: file.size, stamp: stampOf(file), stream: file.stream() };
    },
    stamps: (paths) => Promise.all(paths.map((path) => find(path).then(stampOf))),
  };
}
