// Files are written as downloads. The server has no way to write, so nothing on the disk is ever overwritten.
import { historyOf } from 'helio-scene/edit';
import { countOf } from '../ui/format.ts';
import type { Answer, Workspace } from './workspace.ts';

/** A browser reads the bytes after the click, and only once the user has chosen a place if it asks for one. */
const KEEP_URL_MS = 60_000;

const stemOf = (name: string): string => name.replace(/(?<=.)\.(helio\.jsonl|[a-z\d]+)$/i, '');

/** Returns whether it was saved. A file in the text form stays so. */
export async function save(workspace: Workspace): Promise<boolean> {
  const { name, scene } = workspace.document.peek();
  const isText = /\.jsonl$/i.test(name);
  const file = `${stemOf(name)}.helio${isText ? '.jsonl' : ''}`;
  let revision = 0;
  const bytes = await workspace.run(`Saving ${file}`, async () => {
    const { saveScene } = await import('helio-scene/file');
    revision = historyOf(scene).revision;
    return saveScene(scene, { encoding: isText ? 'text' : 'binary' });
  });
  if (!bytes) return false;
  download(file, bytes);
  workspace.markSaved(revision);
  workspace.state.notices.info(`Saved ${file} as a download.`);
  return true;
}

/** It does not count as saving, as glTF cannot hold all of a scene. */
export async function exportAsGlb(workspace: Workspace): Promise<void> {
  const { name, scene } = workspace.document.peek();
  const file = `${stemOf(name)}.glb`;
  const details: string[] = [];
  const bytes = await workspace.run(`Exporting ${file}`, async () => {
    const { exportGlb } = await import('helio-scene/export');
    return exportGlb(scene, { onWarning: (warning) => details.push(warning) }).catch((error: Error) => {
      // A page remembers that a module failed.
      if (error.message.includes('npm install')) error.message += '. Then save your edits, and reload this page.';
      throw error;
    });
  });
  if (!bytes) return;
  download(file, bytes);
  const losses = details.length > 0 ? `, with ${countOf(details.length, 'warning')}` : '';
  const text = `Exported ${file} as a download${losses}.`;
  workspace.state.notices.show({ kind: losses ? 'warning' : 'info', text, details });
}

/** Whether the open document may go. If it has unsaved work, the user is asked. */
export async function mayLeave(workspace: Workspace): Promise<boolean> {
  workspace.ask(null);
  if (!workspace.isUnsaved) return true;
  const answer = await new Promise<Answer>((resolve) => workspace.ask({ kind: 'unsaved', answer: resolve }));
  return answer === 'save' ? save(workspace) : answer === 'discard';
}

function download(name: string, bytes: Uint8Array<ArrayBuffer>): void {
  const href = URL.createObjectURL(new Blob([bytes], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
}
