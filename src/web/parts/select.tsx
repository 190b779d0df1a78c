import type { VNode } from 'preact';

interface Props {
  label: string;
  value: string | undefined;
  /** Pairs of a value and its words. */
  options: [string, string][];
  onChange: (value: string) => void;
}

export function Select({ label, value = '', options, onChange }: Props): VNode {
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
