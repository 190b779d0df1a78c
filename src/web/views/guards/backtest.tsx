import type { VNode } from 'preact';
import type { Backtest, Breach } from '../../../core/api/guards.ts';
import { clip, countOf, plain } from '../../../core/text.ts';
import { Abridged, Callout } from '../../parts/layout.tsx';
import { WhenAndWhere } from '../../parts/lesson-links.tsx';
import { StoredText } from '../../parts/prose.tsx';

const REACTIONS = { objected: 'You objected', asked: 'You had asked for it' };

const MAX_CALL_CHARS = 160;

export const forbids = ({ meaning }: { meaning: string }): string => `Forbids ${meaning}.`;

function summaryOf({ sessions, chances, stopped, objected, asked }: Backtest): string {
  const history = `${countOf(chances, 'chance')} in ${countOf(sessions, 'session')}`;
  if (stopped === 0) return `It would have stopped no call, of ${history}.`;
  return `It would have stopped ${countOf(stopped, 'call')}, of ${history}. You objected to ${objected} of them, and had asked for ${asked}.`;
}

function Call({ breach: { at, session, call, reaction, quote } }: { breach: Breach }): VNode {
  return (
    <li>
      <pre title={plain(call)}>{clip(plain(call), MAX_CALL_CHARS)}</pre>
      {reaction && (
        <p>
          <StoredText text={`${REACTIONS[reaction]}${quote ? `: “${quote}”` : '.'}`} />
        </p>
      )}
      <p class="meta">
        <WhenAndWhere at={at} session={session} />
      </p>
    </li>
  );
}

export function BacktestResult({ backtest }: { backtest: Backtest }): VNode {
  const others = backtest.unguarded.map(({ tool, calls }) => `\`${tool}\` (${countOf(calls, 'call')})`);
  return (
    <>
      <p>{backtest.example ? 'It would stop this made-up call:' : 'It can stop no call at all.'}</p>
      {backtest.example && <pre>{plain(backtest.example)}</pre>}
      <p>{summaryOf(backtest)}</p>
      {others.length > 0 && (
        <Callout text={`The check does not see these, which do the same job: ${others.join(', ')}.`} />
      )}
      <Abridged kind="calls" shown={3}>
        {backtest.calls.map((breach) => (
          <Call breach={breach} />
        ))}
      </Abridged>
      {backtest.stopped > backtest.calls.length && (
        <p class="meta">Only the latest {backtest.calls.length} are listed.</p>
      )}
    </>
  );
}
