import FileUp from '@lucide/icons/icons/file-up';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Empty } from '../ui/section.tsx';
import { takeDrop } from './files/local-folder.ts';
import type { PageProps } from './opener.ts';

/** The whole window takes files. The hint is a popover, as that shows over a dialog too. */
export function DropZone({ opener }: Pick<PageProps, 'opener'>) {
  const hint = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const listening = new AbortController();
    /** A drag enters each element before it leaves the last. */
    let depth = 0;
    const listen = (type: 'dragenter' | 'dragover' | 'dragleave' | 'drop', handle: (data: DataTransfer) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        event.stopPropagation();
        handle(event.dataTransfer);
        hint.current?.togglePopover(depth > 0);
      };
      addEventListener(type, listener, { capture: true, signal: listening.signal });
    };
    listen('dragenter', () => depth++);
    listen('dragleave', () => {
      depth = Math.max(depth - 1, 0);
    });
    listen('dragover', (data) => {
      data.dropEffect = 'copy';
      depth ||= 1;
    });
    listen('drop', (data) => {
      depth = 0;
      opener.openDrop(takeDrop(data));
    });
    return () => listening.abort();
  }, [opener]);
  return (
    <div ref={hint} class="drop-hint" popover="manual">
      <Empty icon={FileUp} title="Drop to open">
        A file, a file with those that it refers to, or their folder
      </Empty>
    </div>
  );
}
