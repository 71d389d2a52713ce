// The page of `helio view`.
import FileBox from '@lucide/icons/icons/file-box';
import { mountInspector } from '../mount.tsx';
import { CommandButton } from '../ui/button.tsx';
import { Empty } from '../ui/section.tsx';
import { DropZone } from './drop-zone.tsx';
import { FileMenu } from './file-menu.tsx';
import { FORMATS_IN_WORDS } from './files/importers.ts';
import { servedFolder } from './files/served-folder.ts';
import { EXHIBITS } from './gallery/exhibits.ts';
import { Opener, type PageProps } from './opener.ts';
import styles from './page.css?raw';
import { Prompts } from './prompts.tsx';
import { SESSION_URL, type Session } from './protocol.ts';
import { Title } from './title.tsx';
import { Workspace } from './workspace.ts';

function Stage({ workspace }: PageProps) {
  const { Controls } = workspace.document.value;
  if (Controls) {
    return (
      <div class="exhibit-controls">
        <Controls />
      </div>
    );
  }
  if (!workspace.isBlank || workspace.isUnsaved) return null;
  return (
    <div class="blank-stage">
      <Empty icon={FileBox} title="Nothing is open">
        Drop {FORMATS_IN_WORDS} here.
      </Empty>
      <div>
        <CommandButton id="file.open" look="primary" />
        <CommandButton id="file.gallery" look="plain" />
      </div>
    </div>
  );
}

const workspace = new Workspace();
const opener = new Opener(workspace);
const props = { workspace, opener };

mountInspector(workspace.state, {
  styles: [styles],
  menu: <FileMenu {...props} />,
  title: <Title {...props} />,
  stage: <Stage {...props} />,
  overlay: (
    <>
      <Prompts {...props} />
      <DropZone opener={opener} />
    </>
  ),
});
addEventListener('beforeunload', (event) => workspace.isUnsaved && event.preventDefault());

// For the browser's console.
Object.defineProperty(window, 'inspector', { value: workspace.state });

async function start(): Promise<void> {
  const exhibit = EXHIBITS.find(({ id }) => location.hash === `#${id}`);
  if (exhibit) return opener.openExhibit(exhibit);
  const session: Session | null = await (await fetch(SESSION_URL)).json();
  if (session) await opener.openFolder(servedFolder(session));
  else workspace.ask({ kind: 'gallery' });
}
start().catch((error) => workspace.state.notices.error(error));
