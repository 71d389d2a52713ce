import X from '@lucide/icons/icons/x';
import { useEffect, useState } from 'preact/hooks';
import { Button, CommandButton } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { FORMATS_IN_WORDS } from '../files/importers.ts';
import { EXHIBITS, type Exhibit } from './exhibits.ts';

export function Gallery({ onChoose, onClose }: { onChoose(exhibit: Exhibit): void; onClose(): void }) {
  const [pictures, setPictures] = useState<Record<string, string>>({});
  useEffect(() => void import('./pictures.ts').then(({ PICTURES }) => setPictures(PICTURES)), []);
  return (
    <Dialog title="Gallery" bare onClose={onClose}>
      <div class="gallery">
        <header>
          <div class="grow">
            <h2>Look inside a scene</h2>
            <p class="muted">Drop {FORMATS_IN_WORDS} here, or try an example. Nothing leaves this computer.</p>
          </div>
          <CommandButton id="file.open" look="primary" />
          <CommandButton id="file.open-folder" look="plain" />
          <Button look="icon" icon={X} label="Close" onClick={onClose} />
        </header>
        <ul>
          {EXHIBITS.map((exhibit) => (
            <li>
              <button type="button" onClick={() => onChoose(exhibit)}>
                <span class="picture">{pictures[exhibit.id] && <img alt="" src={pictures[exhibit.id]} />}</span>
                <strong>{exhibit.title}</strong> <span class="muted">{exhibit.text}</span>
              </button>
            </li>
          ))}
        </ul>
      </div>
    </Dialog>
  );
}
