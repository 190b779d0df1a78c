import type { VNode } from 'preact';
import type { MAX_LESSON_CHARS } from '../../core/lesson.ts';

interface LineProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  /** It holds a check, and not a lesson. */
  isCode?: boolean;
}

/** Importing the value would bring zod into the page; its type keeps the two equal. Longer text is refused, never cut. */
const LIMIT: typeof MAX_LESSON_CHARS = 300;

/** One long line, wrapped so that all of it shows. Enter submits its form. */
export function LineField({ label, value, onChange, isCode }: LineProps): VNode {
  return (
    <div class="field">
      <textarea
        aria-label={label}
        class={isCode ? 'code' : ''}
        spellcheck={!isCode}
        rows={isCode ? 2 : 4}
        value={value}
        onInput={({ currentTarget }) => onChange(currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.isComposing) return;
          event.preventDefault();
          event.currentTarget.form?.requestSubmit();
        }}
      />
      {!isCode && (
        <span class={`meta ${value.length > LIMIT ? 'over' : ''}`}>
          {value.length} of {LIMIT} characters
        </span>
      )}
    </div>
  );
}

interface SelectProps {
  label: string;
  value: string | undefined;
  /** Pairs of a value and its words. */
  options: [string, string][];
  onChange: (value: string) => void;
}

export function Select({ label, value = '', options, onChange }: SelectProps): VNode {
  return (
    <select aria-label={label} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
      {options.map(([each, words]) => (
        <option key={each} value={each}>
          {words}
        </option>
      ))}
    </select>
  );
}
