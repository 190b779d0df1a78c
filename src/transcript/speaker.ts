import type { EventBody, Words } from '../core/event.ts';
import { ends, head, MAX_PLAN_CHARS } from './excerpt.ts';
import { Answers, textOf, type UserRecord } from './records.ts';

/** Decides who spoke. Few records of type `user` are a person's words, and people speak in other records too. */

const MAX_WORDS_CHARS = 8000;
const PLAN_LEAD = 'Implement the following plan:';

/** Markers count only at the start, because people quote them. */
const NOT_A_PERSON =
  /^(?:This session is being continued from|<(?:(?:task|agent)-notification|teammate-message|local-command-|bash-)|Operation stopped by hook|Unknown (?:skill|slash command|command):|Caveat: The messages below were generated)/;
const CLIENT_SPANS = ['ide_opened_file', 'ide_selection', 'system-reminder'];

/** Removes what the client wraps around a person's message or a tool's output. */
export function withoutClientSpans(text: string): string {
  let rest = text;
  for (const name of CLIENT_SPANS) {
    if (!rest.includes(`<${name}>`)) continue;
    const [before = '', ...spans] = rest.split(`<${name}>`);
    const close = `</${name}>`;
    rest =
      before +
      spans
        .map((span) => (span.includes(close) ? span.slice(span.indexOf(close) + close.length) : `<${name}>${span}`))
        .join('');
  }
  return rest.trim();
}

function words(via: Words['via'], said: string, extra: Partial<Words> = {}): Words[] {
  const text = withoutClientSpans(said);
  return text ? [{ kind: 'words', via, text: ends(text, MAX_WORDS_CHARS), ...extra }] : [];
}

function contentOfTag(text: string, tag: string): string {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start < 0 || end < start ? '' : text.slice(start + tag.length + 2, end).trim();
}

export function slashCommandIn(text: string): EventBody[] {
  const name = head(contentOfTag(text, 'command-name').replace(/^\//, ''), 100);
  if (!name) return [];
  return [{ kind: 'command', name }, ...words('argument', contentOfTag(text, 'command-args'), { command: name })];
}

/** What a `user` record without tool results stands for. */
export function messageIn(record: UserRecord): EventBody[] {
  const text = textOf(record.message.content).trimStart();
  const fromMachine = record.origin?.kind !== undefined && record.origin.kind !== 'human';
  if (record.isSidechain || record.isCompactSummary || record.isMeta || fromMachine || NOT_A_PERSON.test(text))
    return [];
  if (text.startsWith('[Request interrupted by user')) return [{ kind: 'interrupt' }];
  if (record.planContent || text.startsWith(PLAN_LEAD)) {
    return [{ kind: 'plan', text: head(record.planContent ?? text.slice(PLAN_LEAD.length).trim(), MAX_PLAN_CHARS) }];
  }
  if (record.entrypoint?.startsWith('sdk-')) return [{ kind: 'scripted' }];
  return /^<command-(?:name|message)/.test(text) ? slashCommandIn(text) : words('prompt', text);
}

/** A message typed while Claude worked. The queue also carries notifications and commands. */
export function queuedWords(via: 'enqueued' | 'queued' | 'withdrawn', content: string): Words[] {
  const text = content.trimStart();
  const isCommand = /^(?:\/[\w:-]+(?:\s|$)|<command-)/.test(text);
  return NOT_A_PERSON.test(text) || isCommand ? [] : words(via, text);
}

export function rejectionReason(output: string): Words[] {
  const [, reason = ''] = /the user said:\s*([^]*)/i.exec(output) ?? [];
  return words('rejection', reason.split("Note: The user's next message")[0] ?? '');
}

export function answersIn(toolUseResult: unknown): Words[] {
  const parsed = Answers.safeParse(toolUseResult);
  if (!parsed.success) return [];
  return Object.entries(parsed.data.answers).flatMap(([asked, given]) => {
    const answer = [given].flat().join(', ');
    const options =
      parsed.data.questions.find(({ question }) => question === asked)?.options.map(({ label }) => label) ?? [];
    const picked = options.reduce((rest, label) => rest.replace(label, ''), answer).replace(/[\s,]/g, '') === '';
    const question = {
      text: head(asked, 400),
      options: options.map((label) => head(label, 200)),
      picked: picked || options.includes(answer),
    };
    return words('answer', answer, { question });
  });
}
