import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

interface DialogProps {
  title: string;
  /** Leaves out the heading and the padding. */
  bare?: boolean;
  /** A click on the backdrop does not close it. */
  sticky?: boolean;
  /** Buttons, the main one last. */
  actions?: ComponentChildren;
  children: ComponentChildren;
  /** Escape was pressed, or the backdrop clicked. */
  onClose(): void;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, bare, sticky, actions, children, onClose }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current as HTMLDialogElement;
    element.showModal();
    // Closing, unlike removing, gives the focus back.
    return () => element.close();
  }, []);
  return (
    <dialog
      ref={dialog}
      class={bare ? 'dialog dialog-bare' : 'dialog'}
      aria-label={title}
      onCancel={onClose}
      onPointerDown={(event) => event.target === dialog.current && !sticky && onClose()}
    >
      <div>
        {!bare && <h2>{title}</h2>}
        {children}
        {actions && <footer>{actions}</footer>}
      </div>
    </dialog>
  );
}
