import type { VNode } from 'preact';
import type { DaemonStatus } from '../../../core/api/daemon.ts';
import { percent } from '../../../core/figures.ts';
import { countOf } from '../../../core/text.ts';
import { unheardText } from '../../../core/unheard-words.ts';
import { useApi } from '../../client/use-api.ts';
import { Callout } from '../../parts/layout.tsx';
import { Failure } from '../../parts/loaded.tsx';

/** Shows nothing while all is well and everything has been read, and heard. */
export function Health({ status: { faults, failedJobs, unheard } }: { status: DaemonStatus }): VNode {
  const { bytesRead = 0, bytesLeft = 0 } = useApi('GET /v1/progress', {}).data ?? {};
  return (
    <>
      {faults.map((fault) => (
        <Failure key={fault} text={fault} />
      ))}
      {failedJobs > 0 && <Failure text={`${countOf(failedJobs, 'job')} failed. \`saidonce doctor\` says why.`} />}
      {bytesLeft > 0 && (
        <Callout text={`Still reading your history: ${percent(bytesRead / (bytesRead + bytesLeft))} so far.`} />
      )}
      {unheard.messages > 0 && <Callout text={unheardText(unheard)} />}
    </>
  );
}
