import type { SearchResult } from '../../core/api/search.ts';
import { KIND_NAMES } from '../../core/lesson-words.ts';
import { dayOf } from '../../core/text.ts';
import { type Invocation, report } from '../command.ts';
import { noteStaleness } from '../sync.ts';
import { dim, wrap } from '../terminal.ts';
import { aside, idLead } from '../views/lesson.ts';

function resultLines(result: SearchResult): string[] {
  const traits =
    result.type === 'session'
      ? [`session ${result.id.slice(0, 8)}`]
      : [result.linked && 'related', KIND_NAMES[result.kind], result.status !== 'active' && result.status];
  return [
    wrap(result.type === 'session' ? dim('     ·  ') : idLead(result.id), result.text),
    aside([...traits, result.project, dayOf(result.at)].filter(Boolean).join(' · ')),
  ];
}

export async function run(invocation: Invocation<{ all?: boolean; limit?: string }>): Promise<void> {
  const { api, args, options, place } = invocation;
  const found = await api('GET /v1/search', { ...(options.all ? {} : place), q: args.join(' '), limit: options.limit });
  const nothing = options.all ? 'Nothing matches.' : 'Nothing matches. --all searches every project.';
  report(invocation, found, ({ results }) => (results.length > 0 ? results.flatMap(resultLines) : [nothing]));
  await noteStaleness(invocation, found.results.length === 0);
}
