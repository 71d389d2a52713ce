import { signal } from '@preact/signals';
import type { Task } from './document.ts';
import { candidatesOf, type Folder } from './files/folder.ts';
import { FORMATS_IN_WORDS } from './files/importers.ts';
import { LiveFile } from './files/live-file.ts';
import type { Exhibit } from './gallery/exhibits.ts';
import { mayLeave } from './saving.ts';
import type { Workspace } from './workspace.ts';

/** Takes the user from a folder or an example to a document. What fails becomes a notice. */
export class Opener {
  /** The file that the document is of, or that is waited for while it cannot be read. */
  readonly file = signal<LiveFile | null>(null);
  /** The last that is worth coming back to: one of several scene files, or the one that is served. */
  readonly folder = signal<Folder | null>(null);
  private readonly workspace: Workspace;

  constructor(workspace: Workspace) {
    this.workspace = workspace;
  }

  async openDrop(walk: (task: Task) => Promise<Folder>): Promise<void> {
    const { workspace } = this;
    workspace.ask(null);
    const folder = await workspace.run('Opening what was dropped', walk).catch(this.fail);
    if (folder) await this.openFolder(folder);
  }

  async openFolder(folder: Folder): Promise<void> {
    const { workspace } = this;
    const paths = candidatesOf(folder.paths);
    const choose = (path: string) => this.openPath(folder, path).catch(this.fail);
    workspace.ask(paths.length > 1 ? { kind: 'choose', paths, choose } : null);
    if (paths.length > 1 || folder.urlOf) this.folder.value = folder;
    if (paths.length === 1) await choose(paths[0]);
    if (paths.length === 0) this.fail(`There is nothing to open in that. The inspector opens ${FORMATS_IN_WORDS}.`);
  }

  async openExhibit({ id, title, open }: Exhibit): Promise<void> {
    const { workspace } = this;
    try {
      if (!(await mayLeave(workspace))) return;
      if (await workspace.replace(title, async (task) => ({ name: title, ...(await open(task)) })))
        this.follow(null, id);
    } catch (error) {
      this.fail(error);
    }
  }

  private async openPath(folder: Folder, path: string): Promise<void> {
    const { workspace } = this;
    if (!(await mayLeave(workspace))) return;
    const file = new LiveFile(workspace, folder, path);
    const outcome = await file.open();
    if (outcome === 'opened' || (outcome === 'failed' && workspace.isBlank)) this.follow(file);
  }

  /** An example's id goes in the address, so that reloading the page comes back to it. */
  private follow(file: LiveFile | null, exhibit?: string): void {
    this.file.peek()?.close();
    this.file.value = file;
    file?.watch();
    history.replaceState(null, '', exhibit ? `#${exhibit}` : location.pathname);
  }

  private readonly fail = (error: unknown): void => this.workspace.state.notices.error(error);
}

/** What the page's own components are given. */
export interface PageProps {
  workspace: Workspace;
  opener: Opener;
}
