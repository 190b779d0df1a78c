import { useLayoutEffect, useState } from 'preact/hooks';
import type { Input, Output, Route } from '../../core/api/index.ts';
import { codeOf, messageOf } from '../../core/errors.ts';
import { api } from './api.ts';
import { revision } from './changes.ts';

/** Neither is there before the first answer. */
export interface Asked<Data> {
  data?: Data;
  error?: string;
}

/**
 * An answer that stays up to date. The last one remains until the next arrives, and while the daemon is away.
 * One that is too costly for that is given a `version`, and is asked for again only when that changes.
 */
export function useApi<Of extends Route & `GET ${string}`>(
  route: Of,
  input: Input<Of>,
  version?: string,
): Asked<Output<Of>> {
  const [asked, setAsked] = useState<Asked<Output<Of>>>({});

  useLayoutEffect(() => {
    let isWanted = true;
    let isAsking = false;
    const isLive = version === undefined;

    /** However many changes come during a request, they cause one more. */
    async function ask(): Promise<void> {
      if (isAsking) return;
      isAsking = true;
      const askedAt = revision.value;
      try {
        const data = await api(route, input);
        if (isWanted) setAsked({ data });
      } catch (error) {
        const isAway = codeOf(error) === 'no_daemon';
        if (isWanted) setAsked(({ data }) => (isAway && data ? { data } : { error: messageOf(error) }));
      }
      isAsking = false;
      if (isWanted && isLive && askedAt !== revision.value) void ask();
    }

    void ask();
    const stopWatching = revision.watch(() => isLive && void ask());
    return () => {
      isWanted = false;
      stopWatching();
    };
  }, [route, JSON.stringify(input), version]);

  return asked;
}
