import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Backtest, GuardReport } from '../../../core/api/guards.ts';
import type { Mode } from '../../../core/check.ts';
import { api } from '../../client/api.ts';
import { editGuard } from '../../client/edits.ts';
import type { Asked } from '../../client/use-api.ts';
import { Dialog } from '../../parts/dialog.tsx';
import { LineField } from '../../parts/fields.tsx';
import { Loaded } from '../../parts/layout.tsx';
import { capitalised, StoredText } from '../../parts/prose.tsx';
import { BacktestResult, forbids } from './backtest.tsx';

const HINT =
  'For example `run: git commit; on: main` or `edit: dist/**`. With `none` the rule is only advice, and `auto` compiles its words again.';

/** A check is saved only once it has been tried on the history, since the guard may be enforced already. */
export function CheckEditor({
  id,
  guard,
  onClose,
}: {
  id: number;
  guard: GuardReport | null;
  onClose: () => void;
}): VNode {
  const [check, setCheck] = useState(guard?.notation ?? '');
  const [tried, setTried] = useState<{ check: string; result: Backtest }>();
  const trial = tried?.check === check ? tried.result : undefined;
  const isAdvice = check.trim() === 'none';
  const isReady = trial !== undefined || isAdvice;

  async function tryOut(): Promise<boolean> {
    setTried({ check, result: await api('GET /v1/guards/:id/backtest', { id, check }) });
    return false;
  }

  const save = (): Promise<boolean> =>
    editGuard(isAdvice ? `#${id} has no check now, and is only advice.` : `Saved the check of #${id}.`, id, { check });

  return (
    <Dialog
      title={`The check of #${id}`}
      onClose={onClose}
      confirm={isReady ? { label: 'Save', run: save } : { label: 'Try it on the history', run: tryOut }}
    >
      <p class="quiet">
        <StoredText text={HINT} />
      </p>
      <LineField label="Check" value={check} isCode onChange={setCheck} />
      {trial && (
        <>
          <p>
            <StoredText text={forbids(trial)} />
          </p>
          <BacktestResult backtest={trial} />
        </>
      )}
    </Dialog>
  );
}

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
  const setMode = (mode: Mode, check?: string): Promise<boolean> =>
    editGuard(`#${id} is set to ${mode}.`, id, { mode, check });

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
          confirm={backtest.data && { label: 'Enforce', run: () => setMode(wanted, backtest.data?.notation) }}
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
