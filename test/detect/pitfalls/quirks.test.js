import { describe, expect, it } from 'vitest';
import { tools } from '../../../src/agents/claude/tools.ts';
import { AGENT_QUIRKS, QUIRKS } from '../../../src/detect/pitfalls/quirks/index.ts';
import { GIT_BASH_QUIRKS, POWERSHELL_QUIRKS } from '../../../src/detect/pitfalls/quirks/windows.ts';
import { answersFrom, briefedFrom, draftsFrom } from '../../support/pitfalls.js';

it('gives every quirk a name of its own', () =>
  expect(new Set(QUIRKS.map(({ name }) => name)).size).toBe(QUIRKS.length));

describe.each(QUIRKS.map((quirk) => [quirk.name, quirk]))('the quirk %s', (name, quirk) => {
  const [command, output] = quirk.sample;
  const tool = POWERSHELL_QUIRKS.includes(quirk) ? 'PowerShell' : 'Bash';
  const machine = {
    folder: tool === 'PowerShell' || GIT_BASH_QUIRKS.includes(quirk) ? 'C:\\work\\shop' : '/work/shop',
  };
  const fails = (typed, said) => (s) => s.uses(tool, { command: typed }, { fails: `Exit code 1\n${said}` });
  const isOfTool = AGENT_QUIRKS.includes(quirk);
  const meets = isOfTool ? (s) => s.uses(command, {}, { fails: output }) : fails(command, output);
  const works = (s) => (isOfTool ? s.uses('ToolSearch', { query: command }) : s.uses(tool, { command }));
  const quirksIn = (tale) => draftsFrom([tale], machine).flatMap(({ claim }) => claim.cause.quirk ?? []);

  it('is the one cause of its sample, and is in the next briefing with its advice', () => {
    expect(quirksIn(meets)).toEqual([name]);
    const [line, ...others] = briefedFrom([meets], machine);
    expect(others).toEqual([]);
    const advice = typeof quirk.advice === 'function' ? quirk.advice(tools.names) : quirk.advice;
    expect(line.endsWith(`${advice ?? ''}.`), line).toBe(true);
    expect(line).not.toMatch(/undefined|``|\bworked\b/);
  });

  it('answers its sample, unless the error says as much', () =>
    expect(answersFrom([meets], meets, machine)).toHaveLength(quirk.selfExplaining ? 0 : 1));

  it('needs both its trigger and its sign', () => {
    expect(quirksIn(fails('shopctl sync', output))).toEqual([]);
    expect(quirksIn(fails(command, 'error: the ledger is locked'))).toEqual([]);
  });

  it('leaves the briefing once its sample works: at once, or in the third session if it needs some state', () => {
    const patience = quirk.conditional ? [works, works] : [];
    expect(briefedFrom([meets, ...patience], machine)).toHaveLength(1);
    expect(briefedFrom([meets, ...patience, works], machine)).toEqual([]);
  });
});
