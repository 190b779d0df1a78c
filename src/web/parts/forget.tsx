import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Input } from '../../core/api/index.ts';
import { api } from '../client/api.ts';
import { act } from '../state/notice.ts';
import { hrefTo, replacePlace, usePlace } from '../state/place.ts';
import { Button } from './button.tsx';
import { Dialog } from './dialog.tsx';

/** The one action that cannot be undone, so it asks first and has no key. */
export function Forget({
  name,
  subject,
  erases,
}: {
  name: string;
  subject: Input<'POST /v1/forget'>;
  erases: string;
}): VNode {
  const [isAsking, setAsking] = useState(false);
  const { view } = usePlace();
  const run = (): Promise<boolean> =>
    act(async () => {
      await api('POST /v1/forget', subject);
      replacePlace(hrefTo(view));
      return { text: `Forgot ${name}.` };
    });
  return (
    <>
      <Button label="Forget…" tone="danger" onPress={() => setAsking(true)} />
      {isAsking && (
        <Dialog
          title={`Forget ${name}?`}
          onClose={() => setAsking(false)}
          confirm={{ label: 'Forget for good', isDangerous: true, run }}
        >
          <p>This erases {erases}. It cannot be undone.</p>
        </Dialog>
      )}
    </>
  );
}
