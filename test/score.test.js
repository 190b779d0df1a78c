// The scorer, run as its user runs it, on an invented history.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { replyTo } from './support/reflection.js';
import { rollout } from './support/rollout.js';
import { sandbox } from './support/sandbox.js';
import { states, uneventful, wrongFlag } from './support/stories.js';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const SCORER = ['--import', './test/support/typescript.js', 'bench/score/run.js'];

const failedCallOf = ({ records }) =>
  records.map(({ message }) => message.content[0]).find((block) => block.is_error).tool_use_id;
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** Six sessions: a pitfall in the first, second and fifth, and a plain rule in the third. */
function history(casual = uneventful({ day: 4 })) {
  const box = sandbox();
  const stumbles = [1, 2, 5].map((day) => wrongFlag({ day }));
  const rule = states('Never force push.', { day: 3 });
  const last = uneventful({ day: 6 });
  box.write(...stumbles, rule, casual, last);
  const labels = {
    standing: [rule, last].map(({ records }) => ({ rule: 'A rule', explicit: true, messages: [records[0].uuid] })),
    pitfalls: [
      { name: 'no --csv', mention: ['--csv'], remedy: '--table', calls: stumbles.map(failedCallOf) },
      { name: 'never told', mention: ['--xml'], remedy: null, calls: stumbles.slice(1).map(failedCallOf) },
    ],
  };
  box.file(join(box.root, 'labels/projects.json'), JSON.stringify(labels));

  const run = (...args) =>
    new Promise((resolve) => {
      execFile(process.execPath, [...SCORER, ...args], { cwd: ROOT, env: box.env }, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, figures: stdout && JSON.parse(stdout), stderr }),
      );
    });
  return {
    box,
    run,
    stumbles,
    at: (name) => join(box.root, name),
    score: (...args) => run(box.home.projects, ...args),
  };
}

it('counts repeats and rules against labels, in all sessions or in the later half', async () => {
  const { score, at } = history();
  expect((await score('--labels', at('labels'))).figures).toMatchObject({
    repeatsCovered: { count: 2, of: 3, percent: 67 },
    remedyGiven: { count: 2, of: 2 },
    trustedRulePrecision: { count: 1, of: 1 },
    rulesTrusted: { count: 1, of: 2 },
    rulesFound: { count: 1, of: 2 },
    unaskedDecisions: 0,
  });
  const { figures } = await score('--labels', at('labels'), '--second-half');
  expect(figures.repeatsCovered).toEqual({ count: 1, of: 2, percent: 50 });
});

it('draws a dossier from a plain projects folder with no labels, and tallies its verdicts', async () => {
  const { box, score, run, at, stumbles } = history();
  const own = box.pathOf(stumbles[0]);
  const helper = wrongFlag({ id: stumbles[0].id, day: 1 }).records.map((record) => ({ ...record, isSidechain: true }));
  box.file(
    own.replace('.jsonl', '/subagents/agent-a1.jsonl'),
    helper.map((record) => JSON.stringify(record)).join('\n'),
  );
  box.file(
    own,
    `{"type":"file-history-snapshot"}\nnull\n{"type":"user"}\n${stumbles[0].text()}{"type":"assistant","mess`,
  );
  box.file(join(own, '../summary.jsonl'), '{"type":"summary","summary":"Exports"}\n');
  box.file(join(own, '../empty.jsonl'), '');

  const { figures, stderr } = await score('--dossier', at('lines.json'));
  expect(stderr).toContain('6 sessions, no labels');
  expect(figures.repeatsWarned).toEqual({ count: 0, of: 0, percent: null });
  expect(figures.tokensMedian).toBeGreaterThan(0);
  const dossier = readJson(at('lines.json'));
  const rule = dossier.find(({ line }) => line.includes('force push'));
  expect(rule).toMatchObject({ toldIn: 3, scenes: [expect.stringContaining('USER: Never force push.')] });
  expect(dossier.find(({ line }) => line.includes('--csv')).scenes[0]).toContain('CALL FAILED: Bash in /work/shop');

  const judge = (entries) => {
    const verdicts = entries.map(({ key }) => [key, { verdict: key === rule.key ? 'good' : 'empty' }]);
    return run('tally', at('lines.json'), box.file(at('verdicts.json'), JSON.stringify(Object.fromEntries(verdicts))));
  };
  expect((await judge(dossier)).figures).toMatchObject({
    draws: 15,
    good: Math.round((100 * rule.draws) / 15),
    false: 0,
  });
  expect(await judge([rule])).toMatchObject({ code: 1, stderr: expect.stringContaining('have no verdict') });
});

it("replays a Codex history with Codex's hooks, which find a command's exit code", async () => {
  const { box, run, at } = history();
  const fails = 'the month is closed, so it cannot be exported';
  for (const day of [1, 2]) {
    const story = rollout({ day, format: 'legacy' }).says('Export the invoices').runs('./invoice export', { fails });
    box.file(at(`shop/${story.path}`), story.runs('MONTH=last ./invoice export', { prints: '7 invoices' }).text());
  }
  // A line of the briefing is repeated only after many calls.
  const long = rollout({ day: 3 }).says('Export them again');
  for (let count = 0; count < 25; count += 1) long.runs('ls');
  box.file(at(`shop/${long.path}`), long.runs('./invoice export', { fails }).text());

  const { stderr } = await run(at('shop'), '--hints', '--dossier', at('lines.json'));
  expect(stderr).toBe('shop: 3 sessions, no labels\n');
  const [{ line, scenes }] = readJson(at('lines.json'));
  expect(line).toContain('it worked with `MONTH=last`');
  expect(scenes[0]).toContain(`CALL FAILED: Shell in /work/shop: ./invoice export\n  -> ${fails}`);
});

it('writes the work that waits at the midpoint, and posts the replies on later runs, round by round', async () => {
  const { box, score, at } = history(states('PRs go against develop btw', { day: 1.5 }));
  const folder = at('work/projects/midpoint');
  const run = () =>
    score('--work', at('work'), '--kinds', 'listen', 'vet', '--second-half', '--dossier', at('lines.json'));
  const told = (part) => readJson(at('lines.json')).find(({ line }) => line.includes(part));
  const named = (start) =>
    join(
      folder,
      readdirSync(folder).find((name) => name.startsWith(start) && name.endsWith('.txt')),
    );
  const request = (start) => ({ prompt: readFileSync(named(start), 'utf8') });
  const answer = (start, reply) => box.file(named(start).replace('request.txt', 'reply.json'), JSON.stringify(reply));
  expect((await run()).stderr).toContain('0 replies posted');
  expect(told('pull requests')).toBeUndefined();
  expect(request('1-listen').prompt).not.toContain('force push');

  answer('1-listen', { heard: 'all' });
  expect((await run()).stderr).toContain('off its schema');
  const heard = [{ quote: 'against develop', text: 'Open pull requests against `develop`.' }];
  answer('1-listen', replyTo(request('1-listen'), { heard }));
  expect((await run()).stderr).toContain('1 replies posted');
  expect(told('pull requests')).toMatchObject({ toldIn: 3 });
  expect(told('--csv')).toBeDefined();

  answer('2-vet', replyTo(request('2-vet'), { verdicts: [{ about: '--csv', verdict: 'empty' }] }));
  box.file(join(folder, '1-vet-other.reply.json'), '{}');
  expect((await run()).stderr).toMatch(/1-vet-other.*answers no request[^]*2 replies posted, 0 requests wait/);
});

it('names the folder, history or label file that is wrong', async () => {
  const { box, score, run, at } = history();
  box.file(at('labels/projects.json'), '{"pitfalls": [{"name": 1}]}');
  const failures = await Promise.all([run(at('nowhere')), score('--only', 'other'), score('--labels', at('labels'))]);
  expect(failures).toMatchObject(
    [/no folder .*nowhere/, /No history is named other/, /projects\.json: /].map((cause) => ({
      code: 1,
      stderr: expect.stringMatching(cause),
    })),
  );
});
