import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Backtest, GuardReport } from '../../../core/api/guards.ts';
import type { Mode } from '../../../core/check.ts';
import { api } from '../../client/api.ts';
import type { Asked } from '../../client/use-api.ts';
import { Dialog } from '../../parts/dialog.tsx';
import { Loaded } from '../../parts/loaded.tsx';
import { StoredText } from '../../parts/prose.tsx';
import { capitalised } from '../../parts/words.ts';
import { act } from '../../state/notice.ts';
import { BacktestResult, forbids } from './backtest.tsx';

const EFFECTS: Record<Mode, string> = { watch: 'Only counts', ask: 'Asks you first', deny: 'Stops the call' };

/** Nothing is enforced before its backtest has been shown. */
export function Modes({
  guard: { id, mode: current, meaning },
  backtest,
}: {
  guard: GuardReport;
  backtest: Asked<Backtest>;
}): VNode {
  const [wanted, setWanted] = useState<Mode>();
  const setMode = (mode: Mode): Promise<boolean> =>
    act(async () => {
      await api('PATCH /v1/guards/:id', { id, mode });
      return { text: `#${id} is set to ${mode}.`, undo: () => api('PATCH /v1/guards/:id', { id, mode: current }) };
    });

  function choose(mode: Mode): void {
    if (mode === current) return;
    if (mode === 'watch') void setMode(mode);
    else setWanted(mode);
  }

  return (
    <>
      <div class="modes" role="group" aria-label="Mode">
        {(Object.keys(EFFECTS) as Mode[]).map((mode) => (
          <button key={mode} type="button" aria-pressed={mode === current} onClick={() => choose(mode)}>
            <strong>{capitalised(mode)}</strong> <span class="meta">{EFFECTS[mode]}</span>
          </button>
        ))}
      </div>
      {wanted && (
        <Dialog
          title={`Set #${id} to ${wanted}?`}
          onClose={() => setWanted(undefined)}
          confirm={backtest.data && { label: 'Enforce', run: () => setMode(wanted) }}
        >
          <p>
            <StoredText text={forbids({ meaning })} />
          </p>
          <Loaded asked={backtest}>{(result) => <BacktestResult backtest={result} />}</Loaded>
          <p class="meta">
            Guards catch mistakes. They are no security boundary, and are off while the daemon is down.
          </p>
        </Dialog>
      )}
    </>
  );
}
