import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fingerprintOf } from '../../src/daemon/files/plan.ts';
import { TEAM_FILE, teamOf } from './team.js';

const RULES = [
  'Prices are whole cents',
  'Dates are in UTC',
  'Invoices are numbered by the ledger',
  'Emails go through the queue',
  'Stock is counted nightly',
];
const [CENTS, UTC, LEDGER, QUEUE, STOCK] = RULES;
const rulesIn = (text) => RULES.filter((rule) => text.includes(rule));

describe.each([
  { name: 'CLAUDE.md', write: (person) => person.apply() },
  { name: TEAM_FILE, write: (person) => person.share({ kinds: ['rules'] }) },
])('two people who change $name at the same time', ({ name, write }) => {
  it('merge without a conflict, and lose and revive nothing', async () => {
    const [ann, bob] = teamOf(2);
    async function atOnce(...changes) {
      for (const change of changes) await change();
      for (const person of [ann, bob]) await write(person);
      for (const person of [ann, bob]) person.push();
      ann.pull();
      return rulesIn(ann.read(name));
    }
    const ids = {};
    const adds = (person, rule) => async () => (ids[rule] = await person.add(rule));
    const drops = (person, rule) => () => person.reject(ids[rule]);
    await adds(ann, CENTS)();
    await write(ann);
    ann.push();
    bob.pull();

    expect(await atOnce(adds(ann, UTC), adds(bob, LEDGER))).toEqual([CENTS, UTC, LEDGER]);
    expect(await atOnce(drops(ann, UTC), adds(bob, QUEUE))).toEqual([CENTS, LEDGER, QUEUE]);
    expect(await atOnce(adds(ann, STOCK), drops(bob, QUEUE))).toEqual([CENTS, LEDGER, STOCK]);
    expect(await atOnce(drops(ann, CENTS), drops(bob, LEDGER))).toEqual([STOCK]);
  });

  it('merge even when both begin it, if git may unite its lines', async () => {
    const [ann, bob] = teamOf(2);
    for (const [person, rule] of [
      [ann, CENTS],
      [bob, UTC],
    ]) {
      if (name === 'CLAUDE.md') person.file(join(person.cwd, '.gitattributes'), 'CLAUDE.md merge=union\n');
      await person.add(rule);
      await write(person);
      person.push();
    }
    await bob.add(QUEUE);
    await write(bob);
    expect(rulesIn(bob.read(name))).toEqual([CENTS, UTC, QUEUE]);
  });
});

describe('apply', () => {
  const blockWith = (lines) => `<!-- saidonce:begin -->\n${lines}<!-- saidonce:end -->\n`;
  const OLD = `## Lessons from earlier sessions\n\nKept by saidonce.\n\n### Conventions\n\n- ${UTC}\n`;

  it('keeps a line that was written by hand among its own, under its heading', async () => {
    const [ann] = teamOf(1);
    const id = await ann.add(CENTS);
    await ann.apply();
    ann.file(join(ann.cwd, 'CLAUDE.md'), ann.read('CLAUDE.md').replace(CENTS, `${CENTS}\n- ${UTC}`));
    await ann.reject(id);
    await ann.apply();
    expect(ann.read('CLAUDE.md')).toContain(`### Conventions\n\n- ${UTC}\n\n`);
    expect((await ann.apply()).changes).toEqual([]);
  });

  it('does not repeat a line that a teammate has written', async () => {
    const [ann, bob] = teamOf(2);
    for (const person of [ann, bob]) await person.add(CENTS);
    await ann.apply();
    ann.push();
    bob.pull();
    expect((await bob.apply()).changes).toEqual([]);
  });

  it('leaves a block with a merge conflict as it is', async () => {
    const [ann] = teamOf(1);
    await ann.add(CENTS);
    await ann.apply();
    const sides = `<<<<<<< HEAD\n- ${CENTS}\n=======\n- ${UTC}\n>>>>>>> main`;
    ann.file(join(ann.cwd, 'CLAUDE.md'), ann.read('CLAUDE.md').replace(`- ${CENTS}`, sides));
    await expect(ann.apply()).rejects.toMatchObject({ code: 'merge_conflict' });
  });

  it.each([
    ['at the same time', false],
    ['one after the other', true],
  ])("merges a newcomer's part with the upgrade of an earlier version's block, %s", async (_name, isInTurn) => {
    const [ann, bob] = teamOf(2);
    ann.file(join(ann.cwd, 'CLAUDE.md'), blockWith(OLD));
    const written = [{ digest: fingerprintOf(OLD), root: ann.cwd, project: '' }];
    ann.file(ann.home.applied, JSON.stringify({ written, applications: [] }));
    ann.push();
    bob.pull();
    await bob.add(QUEUE);
    await bob.apply();
    bob.push();
    if (isInTurn) ann.pull();
    await ann.add(CENTS);
    await ann.apply();
    ann.push();
    expect(rulesIn(ann.read('CLAUDE.md'))).toEqual([CENTS, QUEUE]);
    expect((await ann.apply()).changes).toEqual([]);
  });

  it.each([
    ["keeps a teammate's", false, [CENTS, UTC]],
    ['replaces its own', true, [CENTS]],
  ])('%s block of an earlier version', async (_name, isOwn, expected) => {
    const [ann] = teamOf(1);
    ann.file(join(ann.cwd, 'CLAUDE.md'), blockWith(OLD));
    const written = isOwn ? [{ digest: fingerprintOf(OLD), root: ann.cwd, project: '' }] : [];
    ann.file(ann.home.applied, JSON.stringify({ written, applications: [] }));
    const id = await ann.add(CENTS);
    await ann.apply();
    expect(rulesIn(ann.read('CLAUDE.md'))).toEqual(expected);
    if (isOwn) return;
    await ann.reject(id);
    await ann.apply();
    await ann.apply();
    expect(ann.read('CLAUDE.md')).toBe(blockWith(OLD));
  });
});
