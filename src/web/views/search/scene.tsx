import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Scene } from '../../../core/api/search.ts';
import { endingText, whoOf } from '../../../core/passage-words.ts';
import { clip } from '../../../core/text.ts';
import { useApi } from '../../client/use-api.ts';
import { useNamer } from '../../client/use-namer.ts';
import { Loaded, Section } from '../../parts/layout.tsx';
import { capitalised, dotted, momentText, StoredText } from '../../parts/prose.tsx';
import { hrefTo } from '../../state/place.ts';

const MAX_NEIGHBOUR_CHARS = 400;

/** Any neighbour can be opened in turn, which is how one reads on. */
function Turns({ id, turns, ending }: Scene): VNode {
  const opened = useRef<HTMLLIElement>(null);
  // The turns before it can fill a screen.
  useLayoutEffect(() => {
    opened.current?.scrollIntoView({ block: 'nearest' });
  }, [id]);
  return (
    <ol class="turns">
      {turns.map((turn) => (
        <li key={turn.id} ref={turn.id === id ? opened : undefined} aria-current={turn.id === id}>
          <a class="meta" href={hrefTo('search', turn.id)}>
            {dotted(capitalised(whoOf(turn)), momentText(turn.at))}
          </a>
          <p class={`turn ${turn.kind}`}>{turn.id === id ? turn.text : clip(turn.text, MAX_NEIGHBOUR_CHARS)}</p>
          {turn.id === id && ending && (
            <p class="ending">
              <StoredText text={endingText(ending)} />
            </p>
          )}
        </li>
      ))}
    </ol>
  );
}

export function SceneDetail({ id }: { id: string }): VNode {
  const name = useNamer();
  return (
    <Loaded asked={useApi('GET /v1/history/:id', { id })}>
      {(scene) => (
        <>
          <h2>
            <a href={hrefTo('sessions', scene.session)}>
              {dotted(`Session ${scene.session.slice(0, 8)}`, scene.project, name(scene.agent))}
            </a>
          </h2>
          <Section title="Resume">
            {scene.resume ? (
              <code class="resume">{scene.resume}</code>
            ) : (
              <p class="quiet">It cannot be resumed, as its transcript is gone.</p>
            )}
          </Section>
          <Section title="Turns">
            <Turns {...scene} />
          </Section>
        </>
      )}
    </Loaded>
  );
}
