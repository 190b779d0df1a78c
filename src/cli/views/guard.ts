import type { Backtest, Breach, GuardReport } from '../../core/api/guards.ts';
import type { Tally } from '../../core/check.ts';
import { clip, countOf } from '../../core/text.ts';
import { localDayOf } from '../../core/time.ts';
import { dim, fields, section, wrap, yellow } from '../terminal.ts';

const MAX_CALL_CHARS = 160;
const MAX_SHOWN = 10;
export const MODES = { watch: 'watch: only counts', ask: 'ask: you decide on each call', deny: 'deny: stops the call' };
const AUTHORS = { compiler: '', user: ' (set by you)', model: ' (proposed by a model)' };
const REACTIONS = { objected: 'you objected', asked: 'you asked for it' };

function tallyText({ chances, kept, broken, blocked, overridden }: Tally): string {
  if (chances === 0) return 'no chance to break it';
  return `${countOf(chances, 'chance')}: ${kept} kept, ${broken} broken, ${blocked} blocked, ${overridden} overridden`;
}

export function suggestionText({ id, suggestion }: GuardReport): string | false {
  if (suggestion === 'enforce') return `It keeps being broken. To stop that: saidonce enforce ${id} --mode deny`;
  return suggestion === 'relax' && `You keep overriding it. To only count: saidonce enforce ${id} --mode watch`;
}

export const exampleText = ({ example }: Pick<GuardReport, 'example'>): string => example ?? 'no call at all';

export function guardRows(guard: GuardReport): Parameters<typeof fields>[0] {
  const { since, before, after, lastBroken, tooLittleData } = guard.scorecard;
  return [
    ['Check', `${guard.notation}${AUTHORS[guard.author]}`],
    ['Forbids', guard.meaning],
    ['Would stop', exampleText(guard)],
    ['Mode', MODES[guard.mode]],
    [`Before ${localDayOf(since)}`, tallyText(before)],
    ['Since', `${tallyText(after)}${tooLittleData ? ' (too little data)' : ''}`],
    ['Last broken', lastBroken && localDayOf(lastBroken)],
    ['Suggestion', suggestionText(guard)],
  ];
}

export function callLines(calls: Breach[], indent: string): string[] {
  return calls.flatMap(({ at, session, call, reaction, quote }) => {
    const lead = `${indent}${localDayOf(at)}  ${session.slice(0, 8).padEnd(8)}  `;
    const said = reaction && `${REACTIONS[reaction]}${quote ? `: "${clip(quote, MAX_CALL_CHARS)}"` : ''}`;
    return [
      wrap(dim(lead), clip(call, MAX_CALL_CHARS)),
      ...(said ? [wrap(' '.repeat(lead.length), said, yellow)] : []),
    ];
  });
}

export function backtestLines(backtest: Backtest, mode?: keyof typeof MODES): string[] {
  const { notation, meaning, sessions, chances, stopped, objected, asked, calls, unguarded } = backtest;
  const reactions = stopped > 0 ? ` You objected to ${objected}, and had asked for ${asked}.` : '';
  return [
    ...fields([
      ['Check', notation],
      ['Forbids', meaning],
      ['Would stop', exampleText(backtest)],
      ['Mode', mode && MODES[mode]],
    ]),
    '',
    wrap(
      '',
      `In ${countOf(sessions, 'past session')} it would have stopped ${countOf(stopped, 'call')}, of ${countOf(chances, 'chance')}.${reactions}`,
    ),
    ...callLines(calls.slice(0, MAX_SHOWN), '  '),
    ...(stopped > MAX_SHOWN ? [dim(`  … and ${stopped - MAX_SHOWN} earlier`)] : []),
    ...section(
      'Unguarded ways to do the same job',
      unguarded.map(({ tool, calls: count }) => `  ${tool} ${dim(`(${countOf(count, 'call')})`)}`),
    ),
    '',
  ];
}
