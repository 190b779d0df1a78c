import type { EventBody, Words } from '../../../core/event.ts';
import { head } from '../../../core/excerpt.ts';
import { REVIEW_SKILL } from '../../../core/review-skill.ts';
import { keptPlan, keptQuestion, keptWords } from '../../kept.ts';
import { Answers, type Marks, textOf, type UserRecord } from './records.ts';

/**
 * Decides who spoke. Few records of type `user` are a person's words, and people speak in other records too.
 * Where the client marks a record, the mark decides. Wording is read only in records that have none.
 */

const PLAN_LEAD = 'Implement the following plan:';

/** Markers count only at the start, because people quote them. Another agent's message may have one line before it. */
const NOT_A_PERSON =
  /^(?:This session is being continued from|(?:.{1,80}:\n)?<(?!command-)[a-z-]+-(?:notification|message)\b|\{"task_id":|<(?:local-command|bash)-|Operation stopped by hook|Unknown (?:skill|slash command|command):|Caveat: The messages below were generated)/;
const CLIENT_SPANS = ['ide_opened_file', 'ide_selection', 'system-reminder'];

/** Removes what the client wraps around a person's message or a tool's output. */
export function withoutClientSpans(text: string): string {
  let rest = text;
  for (const name of CLIENT_SPANS) {
    if (!rest.includes(`<${name}>`)) continue;
    const [before = '', ...spans] = rest.split(`<${name}>`);
    const close = `</${name}>`;
    const afterSpan = (span: string): string =>
      span.includes(close) ? span.slice(span.indexOf(close) + close.length) : `<${name}>${span}`;
    rest = before + spans.map(afterSpan).join('');
  }
  return rest.trim();
}

const words: typeof keptWords = (via, said, extra) => keptWords(via, withoutClientSpans(said), extra);

function contentOfTag(text: string, tag: string): string {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start < 0 || end < start ? '' : text.slice(start + tag.length + 2, end).trim();
}

function slashCommandIn(text: string): EventBody[] {
  const name = head(contentOfTag(text, 'command-name').replace(/^\//, ''), 100);
  if (!name) return [];
  return [{ kind: 'command', name }, ...words('argument', contentOfTag(text, 'command-args'), { command: name })];
}

/** Undefined when the client does not say. The desktop app's prompts have the source `sdk`, which so tells nothing. */
export function senderOf({ isMeta, origin, promptSource }: Marks): 'person' | 'machine' | undefined {
  if (isMeta || promptSource === 'system') return 'machine';
  if (origin?.kind !== undefined) return origin.kind === 'human' ? 'person' : 'machine';
  return promptSource === 'typed' || promptSource === 'queued' ? 'person' : undefined;
}

/** What a `user` record without tool results stands for. */
export function messageIn(record: UserRecord): EventBody[] {
  const text = textOf(record.message.content).trimStart();
  const sender = record.isSidechain || record.isCompactSummary ? 'machine' : senderOf(record);
  if (sender === 'machine' || (!sender && NOT_A_PERSON.test(text))) return [];
  if (/^\[Request interrupted by user[^\]]*\]\s*$/.test(text)) return [{ kind: 'interrupt' }];
  if (record.planContent || (!sender && text.startsWith(PLAN_LEAD))) {
    return [{ kind: 'plan', text: keptPlan(record.planContent ?? text.slice(PLAN_LEAD.length).trim()) }];
  }
  if (!sender && record.entrypoint?.startsWith('sdk-')) return [{ kind: 'scripted' }];
  // The client records a forked skill as it was typed, so each run of ours would leave a message to be heard.
  if (text.split(/\s/, 1)[0] === `/${REVIEW_SKILL}`) return [{ kind: 'command', name: REVIEW_SKILL }];
  if (/^<command-(?:name|message)/.test(text)) return slashCommandIn(text);
  return words('prompt', text, record.promptSource === 'suggestion_accepted' ? { suggested: true } : {});
}

/** A message typed while Claude worked. The queue also carries notifications and commands. */
export function queuedWords(via: 'enqueued' | 'queued' | 'withdrawn', content: string, marks: Marks = {}): Words[] {
  const text = content.trimStart();
  const isCommand = /^(?:\/[\w:-]+(?:\s|$)|<command-)/.test(text);
  return isCommand || (senderOf(marks) !== 'person' && NOT_A_PERSON.test(text)) ? [] : words(via, text);
}

/** What a person typed as they refused a call. When they decline to answer questions, the client words the reason. */
export function rejectionReason(tool: string | undefined, output: string): Words[] {
  if (tool === 'AskUserQuestion') return [];
  const [, reason = ''] = /^.*?the user said:\s*([^]*)/i.exec(output) ?? [];
  return words('rejection', reason.split("Note: The user's next message")[0] ?? '');
}

export function answersIn(toolUseResult: unknown): Words[] {
  const parsed = Answers.safeParse(toolUseResult);
  if (!parsed.success) return [];
  return Object.entries(parsed.data.answers).flatMap(([asked, given]) => {
    const answer = [given].flat().join(', ');
    const options =
      parsed.data.questions.find(({ question }) => question === asked)?.options.map(({ label }) => label) ?? [];
    return words('answer', answer, { question: keptQuestion(asked, options, answer) });
  });
}
