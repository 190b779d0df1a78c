import type { VNode } from 'preact';
import { countOf, plain } from '../../../core/text.ts';
import { useApi } from '../../client/use-api.ts';
import { Panel } from '../../parts/layout.tsx';
import { Loaded } from '../../parts/loaded.tsx';

export function Briefing({ project }: { project?: string }): VNode {
  const asked = useApi('GET /v1/context', { project });
  return (
    <Panel title="What the next session is told" note={asked.data && `About ${countOf(asked.data.tokens, 'token')}.`}>
      <Loaded asked={asked}>
        {({ text }) =>
          text ? (
            <pre class="briefing" tabIndex={0}>
              {plain(text)}
            </pre>
          ) : (
            <p class="nothing">Nothing yet.</p>
          )
        }
      </Loaded>
    </Panel>
  );
}
