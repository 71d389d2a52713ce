import { signal } from '@preact/signals';
import { getCamera } from 'helio-scene/debug';
import type { ReimportReport } from 'helio-scene/edit';
import { type Notice, plainWords } from '../../state/notices.ts';
import { countOf } from '../../ui/format.ts';
import { mayLeave } from '../saving.ts';
import type { Workspace } from '../workspace.ts';
import { type Folder, nameOf } from './folder.ts';
import { importFile } from './importers.ts';
import { type FileDocument, openFile, PartlyRead } from './open-file.ts';
import { Reading } from './reading.ts';
import { watchFolder } from './watch.ts';

/** `'lost'` once the server has ended; `'off'` where the browser does not show changes. */
export type Liveness = 'live' | 'reloading' | 'lost' | 'off';

/** The top bar goes on showing their number. */
const WARNING_MS = 10_000;

/** A file on the disk, and the document that follows it. */
export class LiveFile {
  readonly name: string;
  readonly liveness = signal<Liveness>('off');
  private readonly workspace: Workspace;
  private readonly folder: Folder;
  private readonly path: string;
  /** Of the files that the last attempt read. If it failed, the cause lies in one of them. */
  private stamps: ReadonlyMap<string, string> = new Map();
  private readonly life = new AbortController();
  /** Null while the file has never been readable. */
  private document: FileDocument | null = null;
  private dismissNotice = () => {};

  constructor(workspace: Workspace, folder: Folder, path: string) {
    this.workspace = workspace;
    this.folder = folder;
    this.path = path;
    this.name = nameOf(path);
  }

  /** Makes it the page's document. If it cannot be read, a notice says why, and the old document stays. */
  async open(): Promise<'opened' | 'failed' | 'cancelled'> {
    const { workspace, name } = this;
    let reading: Reading | undefined;
    try {
      const opened = await workspace.replace(name, (task) => {
        reading = new Reading(this.folder, this.path, task);
        return openFile(reading);
      });
      if (!opened) return 'cancelled';
      this.document = opened;
      this.tellWarnings([]);
      return 'opened';
    } catch (error) {
      this.tell('error', `${name} could not be opened. ${explain(error, reading)}`);
      return 'failed';
    } finally {
      if (reading) this.stamps = reading.stamps;
    }
  }

  watch(): void {
    const { folder, liveness } = this;
    if (!folder.stamps) return;
    liveness.value = 'live';
    watchFolder(folder.stamps, {
      signal: this.life.signal,
      known: () => this.stamps,
      onChange: () => this.reload(false),
      onContact(isThere) {
        if (liveness.peek() !== 'reloading') liveness.value = isThere ? 'live' : 'lost';
      },
    });
  }

  close(): void {
    this.life.abort();
  }

  /** Reads the file again. One that the user `asked` for is taken as it is, and may cost edits. */
  async reload(asked: boolean): Promise<void> {
    const { workspace, document, liveness, name } = this;
    const before = liveness.peek();
    // The watch comes back to it, as the stamps still differ.
    if (before === 'reloading' || workspace.progress.peek() || (!asked && workspace.prompt.peek())) return;
    if (!document?.update && asked && !(await mayLeave(workspace))) return;
    if (!document) {
      if (asked || !workspace.isUnsaved) await this.open();
      return;
    }
    const reading = new Reading(this.folder, this.path, { signal: this.life.signal, report() {} });
    liveness.value = 'reloading';
    try {
      if (document.update) await this.reimport(document, reading, asked);
      else await this.reopen(document, reading, asked);
    } catch (error) {
      if (this.life.signal.aborted) return;
      const text = `${name} was not reloaded, and the scene stays as it was. ${explain(error, reading)}`;
      this.tell('warning', text, error instanceof PartlyRead ? this.reloadAction('Take it as it is') : undefined);
    } finally {
      this.stamps = reading.stamps;
      liveness.value = before;
    }
  }

  private async reimport(document: FileDocument, reading: Reading, asked: boolean): Promise<void> {
    const imported = await importFile(reading);
    if (!asked && !(await reading.isCurrent())) return;
    reading.task.signal.throwIfAborted();
    const known = document.warnings?.peek() ?? [];
    const report = await document.update?.(imported, asked);
    this.tell('info', `Reloaded ${this.name}${report ? describe(report) : ''}.`);
    this.tellWarnings(known);
  }

  /** A saved scene is a whole, with no telling what is the file's and what the user's. */
  private async reopen(old: FileDocument, reading: Reading, asked: boolean): Promise<void> {
    const { workspace, name } = this;
    const { selection } = workspace.state;
    const next = await openFile(reading);
    if (this.life.signal.aborted || (workspace.isUnsaved && !asked)) {
      next.scene.dispose();
      reading.task.signal.throwIfAborted();
      return this.tell('warning', `${name} has changed on disk. Reloading it drops your edits.`, this.reloadAction());
    }
    const selected = selection.nodes.flatMap((node) => next.scene.findById(old.scene.getId(node)) ?? []);
    next.view.setCamera({ ...getCamera(workspace.state.view), aspect: undefined });
    this.document = { ...next, start: undefined };
    workspace.show(this.document);
    selection.set(selected);
    this.tell('info', `Reloaded ${name}.`);
  }

  private reloadAction(label = 'Reload'): Notice['action'] {
    return { label, run: () => void this.reload(true) };
  }

  private tellWarnings(known: readonly string[]): void {
    const details = this.document?.warnings?.peek().filter((warning) => !known.includes(warning)) ?? [];
    if (details.length === 0) return;
    const action = { label: 'Show', run: () => this.workspace.ask({ kind: 'warnings' }) };
    this.tell('warning', `Parts of ${this.name} were left out or repaired.`, action);
    setTimeout(this.dismissNotice, WARNING_MS);
  }

  /** What was last said of the file no longer holds. */
  private tell(kind: Notice['kind'], text: string, action?: Notice['action']): void {
    this.dismissNotice();
    this.dismissNotice = this.workspace.state.notices.show({ kind, text, action });
  }
}

function describe({ added, removed, orphaned }: ReimportReport): string {
  const facts = [
    added.length > 0 && `${countOf(added.length, 'node')} added`,
    removed.length > 0 && `${countOf(removed.length, 'node')} removed`,
    orphaned.length > 0 && `${countOf(orphaned.length, 'node')} of yours kept`,
  ].filter(Boolean);
  return facts.length > 0 ? `: ${facts.join(', ')}` : '';
}

/** An importer's message starts with the file's name, and its advice names options. */
function explain(error: unknown, reading?: Reading): string {
  const start = `${nameOf(reading?.path ?? '')}: `;
  const said = plainWords(error).replace('set acceptEdits', 'run "helio convert" on it with --accept-edits');
  const words = said.startsWith(start) ? plainWords(said.slice(start.length)) : said;
  return [words.replace(/(?<!\.)$/, '.'), ...(reading?.advice ?? [])].join(' ');
}
