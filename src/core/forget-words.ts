/** How the terminal and the page word what `forget` will take. */
import type { Forgetting, Touched } from './api/steering.ts';
import { countOf } from './text.ts';

export const FORGET_HEADINGS = {
  lessons: 'Lessons that are erased',
  sessions: 'Sessions that are erased',
  others: 'Lessons that stay',
} as const;

export const guardWarning = ({ id, text, endsGuard }: Touched): string =>
  `The guard of #${id} ends, and will no longer ${endsGuard === 'ask' ? 'ask before' : 'deny'} a call that breaks "${text}"`;

export const guardWarnings = ({ lessons, others }: Forgetting): string[] =>
  [...lessons, ...others].filter(({ endsGuard }) => endsGuard).map(guardWarning);

export const alsoErased = ({ records }: Forgetting): string =>
  `It also erases ${records > 0 ? `text in ${countOf(records, 'stored record')} of your sessions, ` : ''}the database's backups, and the earlier texts that \`apply --undo\` would put back.`;
