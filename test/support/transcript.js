// Writes invented sessions in the client's format, so that a test can tell its story in a few lines.

import { randomUUID } from 'node:crypto';
import { claude } from '../../src/agents/claude/index.ts';
import { assembleSession } from '../../src/agents/session.ts';

const REJECTION = "The user doesn't want to proceed with this tool use. The tool use was rejected.";

/** A command as a detector or guard gets it, without the story around it. */
export const shellCall = (command, fields) => ({
  ...claude.tools.factsOf('Bash', {}),
  tool: 'Bash',
  input: { command },
  ...fields,
});

const FIRST_DAY = Date.UTC(2026, 2, 1, 9);
const DAY_MS = 86_400_000;

/** The `day` of a story that begins so many days from now. */
export const dayFromNow = (days) => (Date.now() - FIRST_DAY) / DAY_MS + 1 + days;

/** `story({ day: 2 }).says('…').runs('npm tset', { fails: '…' }).runs('npm test')`; `day` counts from 1 March 2026. */
export function story({ id = randomUUID(), folder = '/work/shop', day = 1, branch = 'main', entrypoint = 'cli' } = {}) {
  const records = [];
  let time = FIRST_DAY + (day - 1) * DAY_MS;
  let cwd = folder;

  const self = {
    id,
    folder,
    records,
    record(fields) {
      time += 5000;
      const timestamp = new Date(time).toISOString();
      records.push({
        uuid: randomUUID(),
        sessionId: id,
        timestamp,
        cwd,
        gitBranch: branch,
        entrypoint,
        isSidechain: false,
        ...fields,
      });
      return self;
    },
    says: (content, fields) => self.record({ type: 'user', message: { role: 'user', content }, ...fields }),
    replies: (text) => assistant({ type: 'text', text }),
    interrupts: () => self.says('[Request interrupted by user]'),
    /** The shell's working folder from here on. */
    movesTo(next) {
      cwd = next;
      return self;
    },
    /** The person's `/cd`. */
    relocates(next) {
      records.push({ type: 'relocated', sessionId: id, relocatedCwd: next });
      self.folder = next;
      return self.movesTo(next);
    },
    /** Any tool. The outcome is `{ prints }`, `{ fails }` or `{ rejected: reason or true }`; the rest goes on the result's record. */
    uses(name, input, { prints = '', fails, rejected, ...fields } = {}) {
      const callId = `toolu_${randomUUID()}`;
      const refusal =
        typeof rejected === 'string'
          ? `${REJECTION} To tell you how to proceed, the user said:\n${rejected}`
          : rejected && REJECTION;
      const error = refusal ?? fails;
      assistant({ type: 'tool_use', id: callId, name, input });
      return self.says(
        [{ type: 'tool_result', tool_use_id: callId, content: error ?? prints, is_error: error !== undefined }],
        fields,
      );
    },
    runs: (command, { fails, exitCode = 1, ...outcome } = {}) =>
      self.uses(
        'Bash',
        { command },
        { ...outcome, fails: fails === undefined ? undefined : `Exit code ${exitCode}\n${fails}` },
      ),
    reads: (path, outcome) => self.uses('Read', { file_path: `${folder}/${path}` }, outcome),
    edits: (path, before = 'old', after = 'new') =>
      self.uses('Edit', { file_path: `${folder}/${path}`, old_string: before, new_string: after }),
    answers(question, answer, labels = []) {
      const questions = [{ question, options: labels.map((label) => ({ label })) }];
      return self.uses(
        'AskUserQuestion',
        { questions },
        { toolUseResult: { questions, answers: { [question]: answer } } },
      );
    },
    /** The transcript's bytes. */
    text: () => records.map((record) => `${JSON.stringify(record)}\n`).join(''),
    /** As detectors get it. */
    session() {
      const state = { session: id, openCalls: [] };
      const events = records.flatMap((record) => claude.transcripts.eventsIn(JSON.stringify(record), state));
      return assembleSession({ id, agent: claude.name, folder, root: folder }, [{ name: '', events }]);
    },
  };

  function assistant(block) {
    const usage = { input_tokens: 100, output_tokens: 20 };
    return self.record({
      type: 'assistant',
      message: { id: `msg_${randomUUID()}`, model: 'claude-test', role: 'assistant', content: [block], usage },
    });
  }

  return self;
}
