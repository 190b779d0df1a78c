import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { GuardReport } from '../../../core/api/guards.ts';
import type { Scorecard, Tally } from '../../../core/check.ts';
import type { Lesson } from '../../../core/lesson.ts';
import { whereOf } from '../../../core/lesson-words.ts';
import { plain } from '../../../core/text.ts';
import { useApi } from '../../client/use-api.ts';
import { Badge } from '../../parts/badge.tsx';
import { Button } from '../../parts/button.tsx';
import { Callout, Loaded, Section, Table } from '../../parts/layout.tsx';
import { capitalised, dayText, dotted, numberText, StoredText } from '../../parts/prose.tsx';
import { hrefTo } from '../../state/place.ts';
import { BacktestResult, forbids } from './backtest.tsx';
import { CheckEditor, Modes } from './controls.tsx';

const COUNTS: (keyof Tally)[] = ['chances', 'kept', 'broken', 'blocked', 'overridden'];

function ScorecardTable({
  scorecard: { since, before, after, lastBroken, tooLittleData },
}: {
  scorecard: Scorecard;
}): VNode {
  return (
    <Section title="Scorecard">
      <Table
        head={['Calls', 'Before the rule', 'Since']}
        rows={COUNTS.map((count) => [capitalised(count), numberText(before[count]), numberText(after[count])])}
      />
      <p class="meta">
        {dotted(
          `First seen ${dayText(since)}`,
          lastBroken && `last broken ${dayText(lastBroken)}`,
          tooLittleData && 'too little data to judge by',
        )}
      </p>
    </Section>
  );
}

const SUGGESTIONS = {
  enforce: 'This rule keeps being broken. Enforcing it would stop the call before it runs.',
  relax: 'This guard keeps being overridden. A milder mode or a narrower check may suit it better.',
};

const AUTHORS: Record<GuardReport['author'], string> = {
  compiler: "compiled from the rule's words",
  user: 'written by you',
  model: 'proposed by a model',
};

function CheckOf({ id, guard }: { id: number; guard: GuardReport | null }): VNode {
  const [isEditing, setEditing] = useState(false);
  return (
    <Section title={guard ? `Check, ${AUTHORS[guard.author]}` : 'Check'}>
      <p>
        <StoredText text={guard ? forbids(guard) : 'This rule has no check, so it is only advice.'} />
      </p>
      {guard && <pre>{plain(guard.notation)}</pre>}
      <div class="actions">
        <Button label={guard ? 'Correct the check' : 'Write a check'} shortcut="e" onPress={() => setEditing(true)} />
      </div>
      {isEditing && <CheckEditor id={id} guard={guard} onClose={() => setEditing(false)} />}
    </Section>
  );
}

function Standing({ guard }: { guard: GuardReport }): VNode {
  // A backtest replays the whole history, which is worth doing again only once the check has met another call.
  const version = JSON.stringify([guard.notation, guard.scorecard]);
  const backtest = useApi('GET /v1/guards/:id/backtest', { id: guard.id }, version);
  return (
    <>
      <Modes guard={guard} backtest={backtest} />
      {guard.suggestion && <Callout text={SUGGESTIONS[guard.suggestion]} />}
      <CheckOf id={guard.id} guard={guard} />
      <ScorecardTable scorecard={guard.scorecard} />
      <Section title="Backtest">
        <Loaded asked={backtest}>{(result) => <BacktestResult backtest={result} />}</Loaded>
      </Section>
    </>
  );
}

function Guarded({ lesson, guard }: { lesson: Lesson; guard: GuardReport | null }): VNode {
  const { id, text, source } = lesson;
  return (
    <>
      <p class="meta">
        <Badge word={guard?.mode ?? 'advice'} />
        <a href={hrefTo('lessons', id)}>#{id}</a>
        {dotted(whereOf(lesson), source)}
      </p>
      <h2 class="statement">
        <StoredText text={text} />
      </h2>
      {guard ? <Standing guard={guard} /> : <CheckOf id={id} guard={null} />}
    </>
  );
}

export function GuardDetail({ id }: { id: string }): VNode {
  const rule = useApi('GET /v1/lessons/:id', { id });
  const check = useApi('GET /v1/guards/:id', { id });
  return (
    <Loaded asked={rule}>
      {(lesson) => <Loaded asked={check}>{({ guard }) => <Guarded lesson={lesson} guard={guard} />}</Loaded>}
    </Loaded>
  );
}
