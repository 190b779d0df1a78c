import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { token } from '../client/api.ts';
import { daemonState } from '../client/changes.ts';
import { refusal } from '../client/sign-in.ts';
import { Button } from '../parts/button.tsx';
import { Empty, Failure } from '../parts/layout.tsx';
import { capitalised, StoredText } from '../parts/prose.tsx';
import { useCell } from '../state/cell.ts';
import { notice, undoLast } from '../state/notice.ts';
import { usePlace, type View } from '../state/place.ts';
import { useScrollMemory } from '../state/scroll.ts';
import { GuardsPage } from '../views/guards/guards.tsx';
import { InsightsPage } from '../views/insights/insights.tsx';
import { LessonsPage } from '../views/lessons/lessons.tsx';
import { OverviewPage } from '../views/overview/overview.tsx';
import { ReviewPage } from '../views/review/review.tsx';
import { SearchPage } from '../views/search/search.tsx';
import { SessionsPage } from '../views/sessions/sessions.tsx';
import { Sidebar } from './sidebar.tsx';

const SHOWN_MS = 15_000;

function Toast(): VNode {
  const shown = useCell(notice);
  const dismiss = (): undefined => (notice.value = undefined);
  useEffect(() => {
    const timer = shown && !shown.isError ? setTimeout(dismiss, SHOWN_MS) : undefined;
    return () => clearTimeout(timer);
  }, [shown]);

  return (
    <div role="status">
      {shown && (
        <div class={`toast ${shown.isError ? 'bad' : ''}`}>
          <p>
            <StoredText text={shown.text} />
          </p>
          {shown.undo && <Button label="Undo" shortcut="u" onPress={undoLast} />}
          <button type="button" class="close" aria-label="Dismiss" onClick={dismiss}>
            ×
          </button>
        </div>
      )}
    </div>
  );
}

function SignedOut(): VNode {
  const reason = useCell(refusal) ?? 'A sign-in lasts until the daemon stops.';
  return (
    <main class="signed-out">
      <img src="/icon.svg" alt="" width={48} height={48} />
      <Empty title="Sign in from your terminal" text={`${reason} Run \`saidonce ui\` for a new link.`} />
    </main>
  );
}

const PAGES: Record<View, () => VNode> = {
  overview: OverviewPage,
  lessons: LessonsPage,
  review: ReviewPage,
  guards: GuardsPage,
  sessions: SessionsPage,
  insights: InsightsPage,
  search: SearchPage,
};

const TROUBLES = {
  live: undefined,
  gone: 'The daemon does not answer, so this may be out of date. `saidonce start` starts it.',
  frozen: 'The daemon does not answer, although it runs, so this may be out of date. `saidonce doctor` looks into it.',
};

function Shell(): VNode {
  const { view, params } = usePlace();
  const trouble = TROUBLES[useCell(daemonState)];
  const main = useRef<HTMLElement>(null);
  const Page = PAGES[view];

  useLayoutEffect(() => {
    document.title = `${capitalised(view)} · saidonce`;
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [view]);
  useScrollMemory(JSON.stringify([view, params.project, params.offset]));

  return (
    <div class="shell">
      <Sidebar />
      <main ref={main} tabIndex={-1}>
        {trouble && (
          <div class="banner">
            <Failure text={trouble} />
          </div>
        )}
        <Page key={params.project} />
      </main>
      <Toast />
    </div>
  );
}

export function App(): VNode {
  return useCell(token) ? <Shell /> : <SignedOut />;
}
