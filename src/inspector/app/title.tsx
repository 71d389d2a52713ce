import TriangleAlert from '@lucide/icons/icons/triangle-exclamation-point';
import { useEffect } from 'preact/hooks';
import { Button } from '../ui/button.tsx';
import { countOf } from '../ui/format.ts';
import type { PageProps } from './opener.ts';

const LIVENESS = {
  live: ['good', 'Live', 'The scene follows the file on disk'],
  reloading: ['good', 'Reloading…', 'The file has changed on disk'],
  lost: ['warning', 'Not live', '"helio view" has ended. Start it again on this port to go on'],
};

/** The document's name, and how it stands. */
export function Title({ workspace, opener }: PageProps) {
  const { name, warnings } = workspace.document.value;
  const { isUnsaved } = workspace;
  const file = opener.file.value;
  const liveness = file?.liveness.value ?? 'off';
  const shown = name || file?.name;
  useEffect(() => {
    document.title = `${isUnsaved ? '• ' : ''}${shown ? `${shown} – ` : ''}Helio`;
  }, [shown, isUnsaved]);
  const [tone, label, tip] = liveness === 'off' ? [] : LIVENESS[liveness];
  return (
    <>
      <bdi class="clip document-name">{shown}</bdi>
      {isUnsaved && <span class="badge">Unsaved</span>}
      {label && (
        <span class={`badge ${tone}`} title={tip}>
          {label}
        </span>
      )}
      {!!warnings?.value.length && (
        <span class="warning">
          <Button
            look="quiet"
            icon={TriangleAlert}
            label={countOf(warnings.value.length, 'warning')}
            onClick={() => workspace.ask({ kind: 'warnings' })}
          />
        </span>
      )}
    </>
  );
}
