import { plainWords } from '../state/notices.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { hasWords, Picker } from '../ui/picker.tsx';
import { folderOf, nameOf } from './files/folder.ts';
import { Gallery } from './gallery/gallery.tsx';
import type { PageProps } from './opener.ts';
import type { Answer, Progress } from './workspace.ts';

/** Typing finds the rest. */
const MOST_LISTED = 200;

/** The one dialog that is open, if any. */
export function Prompts({ workspace, opener }: PageProps) {
  const [prompt, progress] = [workspace.prompt.value, workspace.progress.value];
  const { name, warnings } = workspace.document.value;
  const close = () => workspace.ask(null);
  if (progress) return <ProgressDialog {...progress} />;
  switch (prompt?.kind) {
    case undefined:
      return null;
    case 'gallery':
      return <Gallery onChoose={(exhibit) => opener.openExhibit(exhibit)} onClose={close} />;
    case 'choose': {
      const choiceOf = (path: string) => ({
        content: (
          <span class="clip">
            <span class="muted">{folderOf(path)}</span>
            {nameOf(path)}
          </span>
        ),
        choose: () => prompt.choose(path),
      });
      const search = (typed: string) =>
        prompt.paths
          .filter((path) => hasWords(path, typed))
          .slice(0, MOST_LISTED)
          .map(choiceOf);
      return <Picker title="Choose the file to open" search={search} onClose={close} />;
    }
    case 'warnings':
      return (
        <Dialog
          title={`What was left out of ${name}, or repaired`}
          actions={<Button look="primary" label="Close" onClick={close} />}
          onClose={close}
        >
          <ul class="warning-list">
            {warnings?.value.map((warning) => (
              <Warning text={warning.startsWith(`${name}: `) ? warning.slice(name.length + 2) : warning} />
            ))}
          </ul>
        </Dialog>
      );
    case 'unsaved': {
      const answer = (given: Answer) => () => {
        prompt.answer(given);
        close();
      };
      const actions = (
        <>
          <Button label="Discard" onClick={answer('discard')} />
          <span class="grow" />
          <Button label="Cancel" onClick={close} />
          <Button look="primary" label="Save" autofocus onClick={answer('save')} />
        </>
      );
      return (
        <Dialog key="unsaved" title="Save your edits?" actions={actions} onClose={close}>
          <p>Your edits to {name || 'this scene'} are lost unless you save them as a .helio file.</p>
        </Dialog>
      );
    }
  }
}

/** An importer says where before it says what. */
function Warning({ text }: { text: string }) {
  const [, place, what = text] = /^([/#<]\S*): (.*)$/s.exec(text) ?? [];
  return (
    <li>
      {plainWords(what)}
      {place && <p class="muted">at {place}</p>}
    </li>
  );
}

function ProgressDialog({ title, doing, share, cancel }: Progress) {
  return (
    <Dialog title={title} sticky actions={<Button label="Cancel" onClick={cancel} />} onClose={cancel}>
      <progress key={share === undefined} aria-label={title} value={share} />
      <p class="muted doing">{doing}</p>
    </Dialog>
  );
}
