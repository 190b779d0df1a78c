import { LAYOUTS } from '../../agents/layout.ts';
import type { Audit, Stated, Wording } from '../../core/api/guards.ts';
import { pathWithin } from '../../core/paths.ts';
import { clip, countOf } from '../../core/text.ts';
import { localDayOf } from '../../core/time.ts';
import { type Invocation, report } from '../command.ts';
import { sync } from '../sync.ts';
import { dim, fields, green, red, section, wrap } from '../terminal.ts';
import { callLines, exampleText, suggestionText } from '../views/guard.ts';
import { aside, idLead } from '../views/lesson.ts';

const INDENT = ' '.repeat(8);
const CALLS_SHOWN = 3;
const OTHERS_SHOWN = 5;
const MAX_OTHER_CHARS = 100;

type Shorten = (path: string) => string;

function recordOf({ scorecard: { before, after, lastBroken } }: Audit['checked'][number]): string {
  const total = (count: keyof typeof before): number => before[count] + after[count];
  const chances = countOf(total('chances'), 'chance');
  const others = (['blocked', 'overridden'] as const)
    .flatMap((count) => (total(count) > 0 ? `; ${total(count)} ${count}` : []))
    .join('');
  if (lastBroken)
    return red(`broken ${countOf(total('broken'), 'time')} in ${chances}, last on ${localDayOf(lastBroken)}${others}`);
  return total('chances') > 0 ? green(`never broken in ${chances}${others}`) : 'no chance to break it yet';
}

function auditLines({ files, checked, unchecked, duplicates, contradictions }: Audit, shorten: Shorten): string[] {
  const whence = ({ source, project }: Partial<Stated>): string =>
    source ? shorten(source) : `learned${project ? ` in ${project}` : ''}`;
  const groupLines = (groups: Wording[][]): string[] =>
    groups.flatMap((group, index) => [
      ...(index > 0 ? [''] : []),
      ...group.map(({ id, text, source }) => wrap(idLead(id), `${text} ${dim(`(${whence({ source })})`)}`)),
    ]);
  const total = checked.length + unchecked.length;
  const others = files.flatMap((file) => file.others);
  const otherLines = section('Read as no instruction: `saidonce add` makes a rule of one', [
    ...others.slice(0, OTHERS_SHOWN).map((text) => aside(clip(text, MAX_OTHER_CHARS))),
    ...(others.length > OTHERS_SHOWN ? [aside(`… ${others.length - OTHERS_SHOWN} more, with --json`)] : []),
  ]);
  if (total === 0)
    return [
      `No rules were found in ${LAYOUTS.claude.instructions}, ${LAYOUTS.codex.instructions}, ${LAYOUTS.claude.rules} or memory, and none is learned yet.`,
      ...otherLines,
    ];

  return [
    `${countOf(total, 'rule')}, of which ${checked.length} can be checked against the history. No file was changed.`,
    ...fields(
      files.map(({ path, rules }) => [shorten(path), rules > 0 && countOf(rules, 'rule')]),
      '  ',
    ),
    ...section(
      'Checked',
      checked.flatMap((guard) => [
        wrap(idLead(guard.id), guard.text),
        aside(`${whence(guard)} · ${guard.mode} · forbids ${guard.meaning}`),
        aside(`would stop: ${exampleText(guard)}`),
        `${INDENT}${recordOf(guard)}`,
        ...callLines(guard.calls.slice(0, CALLS_SHOWN), `${INDENT}  `),
        ...[suggestionText(guard) || []].flat().map((text) => wrap(INDENT, text)),
      ]),
    ),
    ...section('Contradictions', groupLines(contradictions)),
    ...section('Duplicates', groupLines(duplicates)),
    ...section(
      'Unchecked: advice, until a model or `saidonce enforce ID --check` gives it a check',
      unchecked.map(({ id, text }) => wrap(idLead(id), text)),
    ),
    ...otherLines,
  ];
}

export async function run(invocation: Invocation): Promise<void> {
  const { api, place, home } = invocation;
  const shorten: Shorten = (path) => {
    const inHome = pathWithin(home.user, path);
    return pathWithin(place.cwd, path) ?? (inHome ? `~/${inHome}` : path);
  };
  await sync(invocation);
  report(invocation, await api('POST /v1/audit', place), (audit) => auditLines(audit, shorten));
}
