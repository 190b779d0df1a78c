import { expect, it } from 'vitest';
import { CHECK_WORDS, checkKindOf, jobOf, launchedAt, named, onlyReads } from '../../src/shell/commands.ts';
import { parseShell } from '../../src/shell/parse.ts';
import { isRisky, RISKY_WORDS } from '../../src/shell/risk.ts';
import { programsWhere, TOOLS, toolNamed } from '../../src/shell/tools.ts';
import { story } from '../support/transcript.js';

const commandIn = (line) => named(parseShell(line)[0]);

it('has each program in one row', () => {
  const names = Object.values(TOOLS).flatMap((rows) => Object.keys(rows).flatMap((row) => row.split(' ')));
  expect(programsWhere(() => true)).toEqual(names.map((name) => name.toLowerCase()));
});

it('knows a program by any version, and nothing of a stranger', () => {
  expect(toolNamed('python3.12')).toBe(toolNamed('python'));
  expect(toolNamed('base64').kind).toBe('viewer');
  expect(toolNamed('constructor')).toEqual({});
});

it.each(programsWhere(({ wraps }) => wraps))('sees through the wrapper %s and its options', (wrapper) => {
  const options = (toolNamed(wrapper).options ?? []).map((option) => `${option} x`).join(' ');
  const line = `/usr/bin/${wrapper} ${options} ${wrapper === 'timeout' ? 5 : ''} shopctl sync`;
  expect(commandIn(line)).toMatchObject({ program: 'shopctl', wrappers: [wrapper] });
});

it.each(programsWhere(({ launches, kind }) => launches || kind === 'launcher'))('finds what %s launches', (program) => {
  const { launches = [''], options = [] } = toolNamed(program);
  for (const subcommand of launches) {
    const command = commandIn(`${program} ${subcommand} ${options.map((each) => `${each} x`).join(' ')} shopctl sync`);
    expect(command.args[launchedAt(command)]).toBe('shopctl');
  }
});

it.each(programsWhere(({ check }) => check))('takes %s for a check, also behind a launcher', (program) => {
  for (const line of [program, `npx ${program}`]) expect(checkKindOf(commandIn(line))).toBe(toolNamed(program).check);
  expect(checkKindOf(commandIn(`${program} --version`))).toBeUndefined();
});

it.each(CHECK_WORDS)('reads a check for %s in `%s`', (kind, sample, words) => {
  expect(sample).toMatch(words);
  expect(checkKindOf(commandIn(sample))).toBe(kind);
});

it.each(RISKY_WORDS)('holds `%s` risky, by its last word', (sample) => {
  expect(isRisky(commandIn(sample))).toBe(true);
  expect(isRisky(commandIn(sample.replace(/ \S+$/, '')))).toBe(false);
});

it.each([
  ['git -C web commit -m x', 'git commit'],
  ['pnpm --filter web run lint --fix', 'pnpm run lint'],
  ['gh pr create --fill', 'gh pr create'],
  ['python3.12 -m pytest tests', 'python3.12 -m pytest'],
  ['golangci-lint run ./...', 'golangci-lint run'],
  ['pytest tests', 'pytest'],
  ['shopctl db seed --all', 'shopctl db seed'],
])('calls `%s` by the job `%s`', (line, job) => expect(jobOf(commandIn(line))).toBe(job));

it.each([
  ['cd web && git log | head', true],
  ['grep -r "a; b" src 2>/dev/null', true],
  ['echo y | npm test', false],
  ['cat > notes.txt', false],
  ['find . -name "*.log" -delete', false],
  ['source .env', false],
])('says whether `%s` only reads', (line, reads) => {
  const { steps } = story().runs(line).session();
  expect(onlyReads(steps.find(({ kind }) => kind === 'call'))).toBe(reads);
});
