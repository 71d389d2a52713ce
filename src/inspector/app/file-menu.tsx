import FileOutput from '@lucide/icons/icons/file-output';
import FileUp from '@lucide/icons/icons/file-up';
import FolderOpen from '@lucide/icons/icons/folder-open';
import LayoutGrid from '@lucide/icons/icons/layout-grid';
import Refresh from '@lucide/icons/icons/refresh-cw';
import Save from '@lucide/icons/icons/save';
import type { TargetedEvent } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useCommands } from '../state/context.ts';
import { matchesShortcut } from '../state/shortcuts.ts';
import { MenuButton } from '../ui/menu.tsx';
import { pickedFolder } from './files/local-folder.ts';
import type { PageProps } from './opener.ts';
import { exportAsGlb, save } from './saving.ts';

const MENU = [
  'file.open',
  'file.open-folder',
  'file.open-another',
  'file.gallery',
  '-',
  'file.reload',
  '-',
  'file.save',
  'file.export',
];

export function FileMenu({ workspace, opener }: PageProps) {
  const files = useRef<HTMLInputElement>(null);
  const folder = useRef<HTMLInputElement>(null);
  useCommands(() => {
    const enabled = () => !workspace.isBlank || workspace.isUnsaved;
    const whileTyping = true;
    return [
      { id: 'file.open', label: 'Open files…', icon: FileUp, keys: ['Mod+O'], run: () => files.current?.click() },
      { id: 'file.open-folder', label: 'Open a folder…', icon: FolderOpen, run: () => folder.current?.click() },
      {
        id: 'file.open-another',
        label: 'Open from the last folder…',
        enabled: () => opener.folder.value !== null,
        run: () => opener.folder.value && opener.openFolder(opener.folder.value),
      },
      { id: 'file.gallery', label: 'Gallery', icon: LayoutGrid, run: () => workspace.ask({ kind: 'gallery' }) },
      {
        id: 'file.reload',
        label: 'Reload from disk',
        icon: Refresh,
        enabled: () => (opener.file.value?.liveness.value ?? 'off') !== 'off',
        run: () => opener.file.value?.reload(true),
      },
      {
        id: 'file.save',
        label: 'Save as .helio',
        icon: Save,
        keys: ['Mod+S'],
        whileTyping,
        enabled,
        run: () => save(workspace),
      },
      { id: 'file.export', label: 'Export as .glb', icon: FileOutput, enabled, run: () => exportAsGlb(workspace) },
    ].map((command) => ({ ...command, group: 'File' }));
  });

  useLayoutEffect(() => {
    // Commands rest while a dialog is open, and the browser would then open a file in place of the page.
    const onKeyDown = (event: KeyboardEvent) => {
      if (workspace.prompt.peek()?.kind !== 'gallery' || !matchesShortcut('Mod+O', event)) return;
      event.preventDefault();
      files.current?.click();
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, [workspace]);

  const onChange = ({ currentTarget: input }: TargetedEvent<HTMLInputElement>) => {
    const picked = [...(input.files ?? [])];
    // Or choosing the same file again would be no change.
    input.value = '';
    if (picked.length > 0) opener.openFolder(pickedFolder(picked));
  };
  return (
    <>
      <MenuButton label="File" items={MENU} />
      <input ref={files} type="file" hidden multiple onChange={onChange} />
      <input ref={folder} type="file" hidden {...{ webkitdirectory: true }} onChange={onChange} />
    </>
  );
}
