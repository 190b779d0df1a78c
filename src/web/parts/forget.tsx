import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Input } from '../../core/api/index.ts';
import type { Forgetting, Touched } from '../../core/api/steering.ts';
import { codeOf, messageOf } from '../../core/errors.ts';
import { alsoErased, FORGET_HEADINGS, guardWarnings } from '../../core/forget-words.ts';
import { titleOf } from '../../core/report-words.ts';
import { api } from '../client/api.ts';
import type { Asked } from '../client/use-api.ts';
import { act } from '../state/notice.ts';
import { hrefTo, replacePlace, usePlace } from '../state/place.ts';
import { Button } from './button.tsx';
import { Dialog } from './dialog.tsx';
import { Failure, Loaded } from './layout.tsx';
import { dotted, StoredText } from './prose.tsx';

interface Props {
  name: string;
  subject: Input<'POST /v1/forget/preview'>;
}

function Group({ heading, items }: { heading: string; items: { text: string; meta: string }[] }): VNode | null {
  if (items.length === 0) return null;
  return (
    <section aria-label={heading}>
      <h3>{heading}</h3>
      <ul>
        {items.map(({ text, meta }) => (
          <li key={meta}>
            <p>
              <StoredText text={text} />
            </p>
            <p class="meta">
              <StoredText text={meta} />
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Listing({ listing }: { listing: Forgetting }): VNode {
  const itemOf = ({ id, text, note }: Touched): { text: string; meta: string } => ({
    text,
    meta: dotted(`#${id}`, note),
  });
  const sessions = listing.sessions.map((session) => ({ text: titleOf(session), meta: session.id.slice(0, 8) }));
  return (
    <>
      {guardWarnings(listing).map((warning) => (
        <Failure key={warning} text={warning} />
      ))}
      <div class="listing">
        <Group heading={FORGET_HEADINGS.lessons} items={listing.lessons.map(itemOf)} />
        <Group heading={FORGET_HEADINGS.sessions} items={sessions} />
        <Group heading={FORGET_HEADINGS.others} items={listing.others.map(itemOf)} />
      </div>
      <p>
        <StoredText text={`${alsoErased(listing)} It cannot be undone.`} />
      </p>
    </>
  );
}

/** There is nothing to confirm until the listing is there, and only what it lists is erased. */
function Question({ name, subject, onClose }: Props & { onClose: () => void }): VNode {
  const [asked, setAsked] = useState<Asked<Forgetting>>({});
  const { view } = usePlace();
  const preview = (): Promise<void> =>
    api('POST /v1/forget/preview', subject).then(
      (data) => setAsked({ data }),
      (error) => setAsked({ error: messageOf(error) }),
    );
  useLayoutEffect(() => void preview(), []);

  const run = (): Promise<boolean> =>
    act(async () => {
      await api('POST /v1/forget', { ...subject, digest: asked.data?.digest }).catch(async (error) => {
        if (codeOf(error) === 'preview_outdated') await preview();
        throw error;
      });
      replacePlace(hrefTo(view));
      return { text: `Forgot ${name}.` };
    });
  return (
    <Dialog
      title={`Forget ${name}?`}
      onClose={onClose}
      confirm={asked.data && { label: 'Forget for good', isDangerous: true, run }}
    >
      <Loaded asked={asked}>{(listing) => <Listing listing={listing} />}</Loaded>
    </Dialog>
  );
}

/** The one action that cannot be undone, so it asks first and has no key. */
export function Forget(props: Props): VNode {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <Button label="Forget…" tone="danger" onPress={() => setAsking(true)} />
      {isAsking && <Question {...props} onClose={() => setAsking(false)} />}
    </>
  );
}
