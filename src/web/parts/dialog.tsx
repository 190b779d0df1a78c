import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { notice, showFailure } from '../state/notice.ts';
import { Button } from './button.tsx';
import { Failure } from './layout.tsx';

interface Props {
  title: string;
  onClose: () => void;
  /** What the dialog asks leave for. It closes once that resolves to true. */
  confirm?: { label: string; isDangerous?: boolean; run: () => Promise<boolean> };
  children: ComponentChildren;
}

/** The browser keeps the focus inside it, closes it on Escape, and then gives the focus back. */
export function Dialog({ title, onClose, confirm, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  useLayoutEffect(() => dialog.current?.showModal(), []);

  /** The page's own notice would be out of reach behind the dialog. */
  function takeOverNotice(): void {
    setError(notice.value?.text);
    notice.value = undefined;
  }

  async function submit(): Promise<void> {
    if (isBusy) return;
    setBusy(true);
    notice.value = undefined;
    const isDone = await confirm?.run().catch(showFailure);
    setBusy(false);
    if (isDone) dialog.current?.close();
    else takeOverNotice();
  }

  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void submit();
        }}
      >
        <h2>{title}</h2>
        {children}
        {error && <Failure text={error} />}
        <footer class="actions">
          <Button label={confirm ? 'Cancel' : 'Close'} onPress={() => dialog.current?.close()} />
          {confirm && (
            <button type="submit" class={`button ${confirm.isDangerous ? 'danger' : 'primary'}`} aria-busy={isBusy}>
              {confirm.label}
            </button>
          )}
        </footer>
      </form>
    </dialog>
  );
}
