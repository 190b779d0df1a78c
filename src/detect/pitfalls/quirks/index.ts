import { AGENTS } from '../../../agents/index.ts';
import { isOnWindows } from '../../../core/paths.ts';
import type { Quirk } from '../../../core/quirk.ts';
import type { FinishedCall } from '../../../core/session.ts';
import { commandsOf } from '../../../shell/commands.ts';
import { code } from '../quoting.ts';
import { POSIX_QUIRKS } from './posix.ts';
import { TOOL_QUIRKS } from './tools.ts';
import { GIT_BASH_QUIRKS, POWERSHELL_QUIRKS } from './windows.ts';

/** Those of the agents' own tools. */
export const AGENT_QUIRKS = AGENTS.flatMap(({ tools }) => tools.quirks).map(
  (quirk): Quirk => ({ ...quirk, ofAgent: true, issue: (subject, names) => quirk.issue(code(subject), names) }),
);

export const QUIRKS = [...POSIX_QUIRKS, ...GIT_BASH_QUIRKS, ...POWERSHELL_QUIRKS, ...TOOL_QUIRKS, ...AGENT_QUIRKS];

export const quirkNamed = (name: string): Quirk | undefined => QUIRKS.find((quirk) => quirk.name === name);

const IN_POSIX_SHELL = [...POSIX_QUIRKS, ...TOOL_QUIRKS];
const IN_GIT_BASH = [...GIT_BASH_QUIRKS, ...IN_POSIX_SHELL];
const IN_POWERSHELL = [...POWERSHELL_QUIRKS, ...TOOL_QUIRKS];

function quirksOf({ shell }: FinishedCall, root: string): Quirk[] {
  if (shell === 'powershell') return IN_POWERSHELL;
  if (isOnWindows(root)) return [...IN_GIT_BASH, ...(shell ? [] : AGENT_QUIRKS)];
  return shell ? IN_POSIX_SHELL : AGENT_QUIRKS;
}

const QUOTED = /'[^']*'|"(?:[^"\\]|\\.)*"/g;

/** What a quirk's trigger is held against: the line, or one command a line with each quoted text as `""`. */
function textsOf(call: FinishedCall): (quirk: Quirk) => string {
  const line = call.input.command ?? call.input.path ?? '';
  const commands = commandsOf(call)
    .filter(({ nested }) => !nested)
    .map(({ wrappers, words }) =>
      [...wrappers, ...words].join(' ').replace(QUOTED, (text) => (text.length > 2 ? '""' : '')),
    )
    .join('\n');
  return ({ within }) => (within === 'line' ? line : commands || call.tool);
}

export interface MetQuirk {
  quirk: Quirk;
  subject: string;
  line: string;
}

/** The quirks whose trigger the call holds and whose sign its output shows. */
export function quirksMetBy(call: FinishedCall, root: string): MetQuirk[] {
  const { output } = call.result;
  const signed = quirksOf(call, root).flatMap((quirk) => {
    const sign = quirk.sign.exec(output);
    return sign ? { quirk, sign } : [];
  });
  const textFor = signed.length > 0 ? textsOf(call) : () => '';
  return signed.flatMap(({ quirk, sign }): MetQuirk | [] => {
    const trigger = quirk.trigger.exec(textFor(quirk));
    const end = sign.index + sign[0].length;
    const [line = ''] = output.slice(output.lastIndexOf('\n', end - 1) + 1).split('\n');
    const isMet = trigger && quirk.links?.(call.input.command ?? '', output) !== false;
    return isMet ? { quirk, subject: sign[1] ?? trigger[1] ?? '', line } : [];
  });
}

/** The quirks that a call which worked would have met, if they were there. */
export function quirksDisprovedBy(call: FinishedCall, root: string): string[] {
  const textFor = textsOf(call);
  const isRefuted = (quirk: Quirk): boolean =>
    quirk.refutation?.test(call.result.output) === true && quirk.trigger.test(textFor(quirk));
  const wouldShow = commandsOf(call).every(({ errors, optional }) => errors !== 'dropped' && !optional);
  return (call.input.command === undefined ? AGENT_QUIRKS : quirksOf(call, root))
    .filter((quirk) => (wouldShow && (quirk.decisive ?? quirk.trigger).test(textFor(quirk))) || isRefuted(quirk))
    .filter(({ sign }) => !sign.test(call.result.output))
    .map(({ name }) => name);
}
