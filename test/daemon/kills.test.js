// The daemon is killed as it makes one chosen system call. bench/kills.js kills it at random moments instead.
import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { backUpIfSound, backupPath } from '../../src/store/backup.ts';
import { killedAt, WHY_NO_STRACE } from '../support/confinement.js';
import { forgetting, RELEASED_DATABASE, recover, replying, snapshot, upgrading, withDaemon } from '../support/kills.js';
import { skipping } from '../support/needs.js';
import { sandbox } from '../support/sandbox.js';
import { states, wrongFlag } from '../support/stories.js';

const RULE = 'Never deploy the zanzibar service on Fridays.';

/** Does the work cleanly, and then once for each kill. Returns the clean outcome, and which kills had undone it. */
async function expectSameAfter(kills, box, work) {
  const restore = snapshot(box, 'before');
  const { outcome } = await recover(box, work);
  const undone = [];
  for (const [name, under] of Object.entries(kills)) {
    restore();
    const [, signal] = await withDaemon(
      box,
      ({ api, exited }) =>
        expect(work.act(api), name)
          .rejects.toThrow()
          .then(() => exited),
      under,
    );
    expect(signal, name).toBe('SIGKILL');
    const recovered = await recover(box, work);
    expect(recovered.outcome, name).toEqual(outcome);
    if (recovered.wasUndone) undone.push(name);
  }
  return { outcome, undone };
}

async function learned(prepare) {
  const box = sandbox();
  box.write(states(RULE), wrongFlag({ day: 2 }).says('Finance counts every price as cents'));
  const work = await withDaemon(box, async ({ api }) => {
    await api('POST /v1/sync', {});
    await api('POST /v1/generate', {});
    return prepare(api);
  });
  backUpIfSound(box.home.database);
  return { box, work, log: `${box.home.database}-wal` };
}

describe.skipIf(process.platform !== 'linux' || skipping(WHY_NO_STRACE))('a kill leaves what a clean run does', () => {
  it('in forget, which the next start finishes', { timeout: 180_000 }, async () => {
    const { box, work, log } = await learned((api) => forgetting(api, { lesson: 1 }, 'zanzibar'));
    expect(box.filesHolding('zanzibar')).toEqual(
      expect.arrayContaining(['saidonce.db.backup', 'generated/shop/CLAUDE.md']),
    );
    const kills = {
      'within the erasure': killedAt('pwrite64', log, 5),
      'before the backup goes': killedAt('/^unlink', backupPath(box.home.database)),
      'between two generated files': killedAt('/^rename', join(box.home.generated, 'shop/knowledge.json.tmp')),
      'before the log is emptied': killedAt('ftruncate', log),
    };
    const { outcome, undone } = await expectSameAfter(kills, box, work);
    expect(outcome.holders).toEqual([]);
    expect(undone).toEqual(['within the erasure']);
  });

  it("in a model's reply, which is taken once", { timeout: 180_000 }, async () => {
    const { box, work, log } = await learned(replying);
    const kills = { 'within its commit': killedAt('pwrite64', log, 3), 'after its commit': killedAt('fsync', log, 2) };
    const { outcome, undone } = await expectSameAfter(kills, box, work);
    expect(outcome.journal.join()).toContain('Finance counts');
    expect(undone).toEqual(['within its commit']);
  });

  it('in an upgrade', { timeout: 180_000 }, async () => {
    const box = sandbox();
    const { database, folder } = box.home;
    mkdirSync(folder);
    copyFileSync(RELEASED_DATABASE, database);
    const kills = {
      'before the backup has its name': killedAt('/^rename', `${backupPath(database, 1)}.tmp`),
      'within the migration': killedAt('pwrite64', `${database}-wal`, 5),
      'while lessons are derived again': killedAt('pwrite64', `${database}-wal`, 300),
    };
    const { outcome } = await expectSameAfter(kills, box, upgrading);
    expect(outcome.legacies).not.toEqual([]);
  });
});
