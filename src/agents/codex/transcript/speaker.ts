import type { EventBody } from '../../../core/event.ts';
import { keptPlan, keptWords } from '../../kept.ts';
import type { Meta } from './records.ts';
import type { Rollout } from './state.ts';

/**
 * Decides who spoke. Only a prompt's own event is read, never the `user` messages that the model saw, among which Codex
 * puts its instructions, skills and hooks' text. What is left to tell apart is what an app sends as a prompt.
 */

/** The thread that started this one, if it is a subagent. */
export function parentOf({ id, session_id: root = id, parent_thread_id: parent, source }: Meta): string | undefined {
  const subagent = typeof source === 'object' ? source.subagent : undefined;
  const spawner = typeof subagent === 'object' ? subagent.thread_spawn?.parent_thread_id : undefined;
  return root === id ? (parent ?? spawner) : root;
}

export function driverOf(meta: Meta): Rollout['driver'] {
  const { source, thread_source: starter = 'user', originator } = meta;
  if (typeof source === 'object') {
    const { subagent } = source;
    const isAtWork = subagent === 'review' || (typeof subagent === 'object' && subagent.thread_spawn !== undefined);
    if (!isAtWork) return 'codex';
  }
  if (parentOf(meta)) return 'agent';
  // Claude Code's plugin for Codex speaks to it as an editor does.
  const isScripted =
    typeof source === 'object' || source === 'exec' || source === 'mcp' || originator === 'Claude Code';
  return isScripted || starter !== 'user' ? 'script' : 'person';
}

/** The editor and the desktop app put open files, selections and review findings before this heading. */
const REQUEST = /^## My request(?: for Codex)?:[ \t]*$/m;
const PLAN_LEAD = /^(?:PLEASE IMPLEMENT THIS PLAN:|A previous agent produced the plan below.*)/;
const INIT = 'Generate a file named AGENTS.md that serves as a contributor guide';
/** A timer, a review, another thread, or an orchestrator that types into the terminal. */
const NOT_A_PERSON =
  /^(?:Automation: .*\nAutomation ID:|<(?:heartbeat|codex_delegation)>|#+ Code review guidelines:)|_TMUX_INJECT\]$/;
/** `$name`, which the desktop app writes as a link. A variable of the shell has capitals. */
const SKILL = /^(?:\$([a-z][a-z\d:-]{0,99})(?!\S)|\[\$([\w:-]{1,100})\]\([^)]*\))/;

/** What a prompt in a person's session stands for. */
export function messageIn(prompt: string): EventBody[] {
  const text = (prompt.split(REQUEST).at(-1) ?? '').trim();
  if (NOT_A_PERSON.test(prompt.trim())) return [{ kind: 'scripted' }];
  if (PLAN_LEAD.test(text)) return [{ kind: 'plan', text: keptPlan(text.replace(PLAN_LEAD, '').trim()) }];
  if (text.startsWith(INIT)) return [{ kind: 'command', name: 'init' }];
  const [lead = '', typed, name = typed] = SKILL.exec(text) ?? [];
  if (name) return [{ kind: 'command', name }, ...keptWords('argument', text.slice(lead.length), { command: name })];
  return keptWords('prompt', text, text === 'Implement the plan.' ? { suggested: true } : {});
}
