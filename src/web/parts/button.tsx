import type { VNode } from 'preact';
import { useKeys } from '../state/keys.ts';

interface Props {
  label: string;
  onPress: () => unknown;
  /** A key that presses it from anywhere on the page. */
  shortcut?: string;
  tone?: 'primary' | 'danger';
}

export function Button({ label, onPress, shortcut, tone }: Props): VNode {
  useKeys(shortcut ? { [shortcut]: onPress } : {});
  return (
    <button type="button" class={`button ${tone ?? ''}`} aria-keyshortcuts={shortcut} onClick={() => onPress()}>
      {label}
      {shortcut && <kbd aria-hidden="true">{shortcut}</kbd>}
    </button>
  );
}
