import type { VNode } from 'preact';
import { useKeys } from '../state/keys.ts';

interface Props {
  label: string;
  onPress: () => unknown;
  /** A key that presses it from anywhere on the page. */
  shortcut?: string;
  tone?: 'primary' | 'danger';
  /** It only moves about. Any other takes a double click for one, whose second half would hit whatever came next. */
  isRepeatable?: boolean;
}

export function Button({ label, onPress, shortcut, tone, isRepeatable }: Props): VNode {
  useKeys(shortcut ? { [shortcut]: onPress } : {});
  return (
    <button
      type="button"
      class={`button ${tone ?? ''}`}
      aria-keyshortcuts={shortcut}
      onClick={({ detail: clicks }) => (isRepeatable || clicks < 2) && onPress()}
    >
      {label}
      {shortcut && <kbd aria-hidden="true">{shortcut}</kbd>}
    </button>
  );
}
