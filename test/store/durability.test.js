// No test can cut the power. These watch for the call after which a power cut can take nothing back.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { tracing, WHY_NO_STRACE } from '../support/confinement.js';
import { skipping } from '../support/needs.js';
import { sandbox } from '../support/sandbox.js';
import { states } from '../support/stories.js';

const BUNDLE = { format: 'saidonce-lessons', version: 1, global: [{ text: 'Write dates in UTC' }] };

async function tracedDaemon() {
  const box = sandbox();
  const log = join(box.root, 'syncs');
  const { api } = await box.serve({ under: tracing('fsync,fdatasync', log) });
  async function filesSyncedBy(request) {
    const earlier = readFileSync(log).length;
    await request();
    return [...String(readFileSync(log).subarray(earlier)).matchAll(/sync\(\d+<([^>]+)>/g)].map(([, path]) => path);
  }
  return { box, api, filesSyncedBy };
}

describe.skipIf(process.platform !== 'linux' || skipping(WHY_NO_STRACE))('before the reply', () => {
  it("each of the user's actions is on the disk, while reading does not wait for it", async () => {
    const { box, api, filesSyncedBy } = await tracedDaemon();
    const journal = `${box.home.database}-wal`;
    for (const [route, input] of [
      ['POST /v1/lessons', { text: 'Use pnpm, not npm' }],
      ['PATCH /v1/lessons/:id', { id: 1, pinned: true }],
      ['PATCH /v1/guards/:id', { id: 1, mode: 'deny' }],
      ['POST /v1/lessons/:id/undo', { id: 1 }],
      ['POST /v1/import', { bundle: BUNDLE }],
    ])
      expect(await filesSyncedBy(() => api(route, input)), route).toContain(journal);

    box.write(states('Never commit to main.'));
    expect(await filesSyncedBy(() => api('POST /v1/sync', {}))).not.toContain(journal);
  });

  it('changed settings are on the disk, and so is the name that they took', async () => {
    const { box, api, filesSyncedBy } = await tracedDaemon();
    expect(await filesSyncedBy(() => api('POST /v1/model', { enabled: false }))).toEqual(
      expect.arrayContaining([expect.stringContaining('config.json'), box.home.folder]),
    );
  });
});
