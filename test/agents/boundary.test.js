// The rooms above agents/ must serve an agent whose tools have other names than Claude Code's.
import { expect, it, onTestFinished } from 'vitest';
import { claude } from '../../src/agents/claude/index.ts';
import { AGENTS, toolMessage } from '../../src/agents/index.ts';
import { assembleSession } from '../../src/agents/session.ts';
import { pitfallsIn } from '../../src/detect/pitfalls/index.ts';
import { summarise } from '../../src/detect/summary/index.ts';
import { story } from '../support/transcript.js';

const PLACE = { id: 's', folder: '/work/shop', root: '/work/shop' };
const FACTS = { terminal: { action: 'run', shell: 'posix' }, patch: { action: 'edit' } };

it('learns the same from the same work, whatever its agent calls its tools', () => {
  AGENTS.push({ ...claude, name: 'other', tools: { ...claude.tools, factsOf: (tool) => FACTS[tool] } });
  onTestFinished(() => AGENTS.pop());
  const { records } = story()
    .says('Add VAT to the invoice')
    .runs('./invoice send --draft', { fails: 'Error: unknown flag: --draft' })
    .runs('./invoice send --preview', { prints: 'Invoice 7' })
    .edits('invoice.js')
    .runs('npm test', { prints: '4 passed' });
  const state = { session: PLACE.id, openCalls: [] };
  const events = records.flatMap((record) => claude.transcripts.eventsIn(JSON.stringify(record), state));
  const renamed = events.map((event) => ({ ...event, tool: { Bash: 'terminal', Edit: 'patch' }[event.tool] }));
  function learned(agent, trace) {
    const session = assembleSession({ ...PLACE, agent }, [{ name: '', events: trace }]);
    return { pitfalls: pitfallsIn(session).map(({ text }) => text), summary: summarise(session) };
  }

  expect(learned('other', renamed)).toEqual(learned('claude', events));
  expect(learned('other', renamed)).toMatchObject({
    pitfalls: [expect.stringContaining('`--preview` worked')],
    summary: { outcome: 'success', filesModified: ['invoice.js'] },
  });
});

it('names the agent of a session that it cannot read', () => {
  expect(() => assembleSession({ ...PLACE, agent: 'future' }, [])).toThrow('"future"');
});

const MESSAGES = {
  missingPath: 'Directory does not exist: /work/shop/lib',
  fileTooLarge: 'File content (31000 tokens) exceeds maximum allowed tokens (25000).',
  staleEdit: 'File has not been read yet.',
  badInput: 'InputValidationError: Grep failed',
  timeout: 'Command timed out after 2m',
  folderReset: 'done\nShell cwd was reset to /work/shop',
};

it.each(Object.keys(claude.tools.messages))('finds the message %s in its own sample and no other', (message) => {
  expect(Object.keys(MESSAGES).filter((each) => toolMessage(message).test(MESSAGES[each]))).toEqual([message]);
});
