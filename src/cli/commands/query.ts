import { type Namer, namerOf } from '../../core/agent-words.ts';
import type { Input, Output } from '../../core/api/index.ts';
import type { SearchResult } from '../../core/api/search.ts';
import { KIND_NAMES } from '../../core/lesson-words.ts';
import type { Passage } from '../../core/passage.ts';
import { limitText, unindexedText } from '../../core/passage-words.ts';
import { localDayOf } from '../../core/time.ts';
import { type Invocation, report } from '../command.ts';
import { noteStaleness } from '../sync.ts';
import { dim, section, warn, wrap } from '../terminal.ts';
import { aside, idLead } from '../views/lesson.ts';
import { passageLines } from '../views/passage.ts';

const NOTICE_AFTER_MS = 1500;

type Options = { all?: boolean; limit?: string } & Pick<Input<'GET /v1/history'>, 'speaker' | 'since' | 'until'>;

function resultLines(result: SearchResult): string[] {
  const traits =
    result.type === 'session'
      ? [`session ${result.id.slice(0, 8)}`]
      : [result.linked && 'related', KIND_NAMES[result.kind], result.status !== 'active' && result.status];
  return [
    wrap(result.type === 'session' ? dim('     ·  ') : idLead(result.id), result.text),
    aside([...traits, result.project, localDayOf(result.at)].filter(Boolean).join(' · ')),
  ];
}

/** A session's summary is shown only when no passage is. */
function foundLines(results: SearchResult[], passages: Passage[], name: Namer): string[] {
  const sessions = passages.length > 0 ? [] : results.filter(({ type }) => type === 'session');
  return [
    ...section('Lessons', results.filter(({ type }) => type === 'lesson').flatMap(resultLines)),
    ...section(
      'Passages',
      passages.flatMap((passage) => passageLines(passage, name)),
    ),
    ...section('Sessions', sessions.flatMap(resultLines)),
    ...(passages[0]
      ? ['', `\`saidonce show ${passages[0].id}\` opens a passage, and says how to resume its session.`]
      : []),
  ].slice(1);
}

async function askHistory({ api }: Invocation, input: Input<'GET /v1/history'>): Promise<Output<'GET /v1/history'>> {
  const notice = process.stderr.isTTY ? setTimeout(warn, NOTICE_AFTER_MS, 'Indexing new history…') : undefined;
  return api('GET /v1/history', input).finally(() => clearTimeout(notice));
}

export async function run(invocation: Invocation<Options>): Promise<void> {
  const { api, args, options, place } = invocation;
  const { all, limit, speaker, since, until } = options;
  const asked = { ...(all ? {} : place), q: args.join(' '), limit };
  // A lesson has no one speaker or day.
  const { results } = (speaker ?? since ?? until) ? { results: [] } : await api('GET /v1/search', asked);
  const { results: passages, unindexed } = await askHistory(invocation, { ...asked, speaker, since, until });
  const isEmpty = results.length + passages.length === 0;
  const nothing = all ? 'Nothing matches.' : 'Nothing matches. --all searches every project.';
  const status = await api('GET /v1/status', {});
  const limited = passages.length === 0 && limitText(status.history);
  report(invocation, { results, passages }, () => [
    ...(isEmpty ? [nothing] : foundLines(results, passages, namerOf(status))),
    ...(limited ? [wrap('', limited)] : []),
    ...(unindexed > 0 ? [unindexedText(unindexed)] : []),
  ]);
  await noteStaleness(invocation, isEmpty);
}
