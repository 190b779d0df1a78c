import type { VNode } from 'preact';
import type { Input, Output } from '../../../core/api/index.ts';
import { KIND_NAMES } from '../../../core/lesson-words.ts';
import type { Passage } from '../../../core/passage.ts';
import { endingText, limitText, piecesOf, unindexedText, whoOf } from '../../../core/passage-words.ts';
import { useApi } from '../../client/use-api.ts';
import { useNamer } from '../../client/use-namer.ts';
import { Select } from '../../parts/fields.tsx';
import { Callout, Empty, Loaded, Page, Section } from '../../parts/layout.tsx';
import { capitalised, dayText, dotted, momentText, StoredText } from '../../parts/prose.tsx';
import { SearchBox } from '../../parts/search-box.tsx';
import { Row, Split } from '../../parts/split.tsx';
import { filterBy, hrefTo, usePlace } from '../../state/place.ts';
import { LessonDetail } from '../lessons/detail.tsx';
import { SceneDetail } from './scene.tsx';

const MAX_LESSONS = 5;
const MAX_PASSAGES = 30;

const SPEAKERS: [string, string][] = [
  ['', 'Anyone'],
  ['user', 'You'],
  ['assistant', 'The agent'],
  ['tool', 'Errors'],
];

/** As the address gives it. The daemon checks it, and names what is wrong. */
function useQuery(): Input<'GET /v1/history'> {
  const { project, q, speaker, since, until } = usePlace().params;
  return { project, q, speaker, since, until } as Input<'GET /v1/history'>;
}

function DayField({ name, label }: { name: 'since' | 'until'; label: string }): VNode {
  return (
    <label class="day-field">
      {label}
      <input
        type="date"
        max="9999-12-31"
        value={useQuery()[name] ?? ''}
        onChange={({ currentTarget }) => filterBy({ [name]: currentTarget.value })}
      />
    </label>
  );
}

function Lessons(): VNode | null {
  const { project, q } = useQuery();
  const results = useApi('GET /v1/search', { project, q }).data?.results ?? [];
  const lessons = results.filter((result) => result.type === 'lesson').slice(0, MAX_LESSONS);
  if (lessons.length === 0) return null;
  return (
    <Section title="Lessons">
      <ul class="rows">
        {lessons.map(({ id, text, kind, status, linked, project, at }) => (
          <Row key={id} id={id} text={text}>
            {dotted(
              `#${id}`,
              linked && 'related',
              KIND_NAMES[kind],
              status !== 'active' && status,
              project,
              dayText(at),
            )}
          </Row>
        ))}
      </ul>
    </Section>
  );
}

function PassageRow({ passage, agent }: { passage: Passage; agent?: string }): VNode {
  const { id, project, at, ending } = passage;
  return (
    <li>
      <a class="row" href={hrefTo('search', id)} aria-current={usePlace().id === id}>
        <p class="passage">
          {piecesOf(passage).map((piece, index) => (index % 2 === 1 ? <mark>{piece}</mark> : piece))}
        </p>
        {ending && (
          <p class="ending">
            <StoredText text={endingText(ending)} />
          </p>
        )}
        <p class="meta">{dotted(capitalised(whoOf(passage)), project, agent, momentText(at))}</p>
      </a>
    </li>
  );
}

function NoPassages(): VNode {
  const history = useApi('GET /v1/status', {}).data?.history ?? 'forever';
  return <Empty title="No passage matches" text={limitText(history) ?? 'Try other words, or fewer filters.'} />;
}

function Passages({ results, unindexed }: Output<'GET /v1/history'>): VNode {
  const name = useNamer();
  return (
    <Section title="Passages">
      {unindexed > 0 && <Callout text={unindexedText(unindexed)} />}
      {results.length === 0 && <NoPassages />}
      <ul class="rows">
        {results.map((passage) => (
          <PassageRow key={passage.id} passage={passage} agent={name(passage.agent)} />
        ))}
      </ul>
    </Section>
  );
}

function Results(): VNode {
  const query = useQuery();
  const asked = useApi('GET /v1/history', { ...query, limit: MAX_PASSAGES });
  return (
    <>
      {/* A lesson has no one speaker or day. */}
      {!(query.speaker || query.since || query.until) && <Lessons />}
      <Loaded asked={asked}>{(found) => <Passages {...found} />}</Loaded>
    </>
  );
}

export function SearchPage(): VNode {
  const { q = '', speaker } = useQuery();
  return (
    <Page title="Search" note="Lessons, and what was said, run and edited in past sessions.">
      <search class="filters">
        <SearchBox query={q} label="Search the history" />
        <Select label="Speaker" value={speaker} options={SPEAKERS} onChange={(speaker) => filterBy({ speaker })} />
        <DayField name="since" label="From" />
        <DayField name="until" label="To" />
      </search>
      <Split detail={(id) => (id.includes(':') ? <SceneDetail id={id} /> : <LessonDetail id={id} />)}>
        {q.trim() ? (
          <Results />
        ) : (
          <Empty title="Ask in plain words" text="Such as “why did we drop the cache?”, or paste an error." />
        )}
      </Split>
    </Page>
  );
}
