import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { Select } from '../parts/select.tsx';

const STORED_AS = 'theme';
const THEMES: [string, string][] = [
  ['', 'System'],
  ['light', 'Light'],
  ['dark', 'Dark'],
];

export function ThemeSwitch(): VNode {
  const [theme, setTheme] = useState(localStorage.getItem(STORED_AS) ?? '');
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    localStorage.setItem(STORED_AS, theme);
  }, [theme]);
  return <Select label="Theme" value={theme} options={THEMES} onChange={setTheme} />;
}
