import type { Call } from '../core/session.ts';
import { codeSpansIn } from '../detect/grounds.ts';
import { stanceOf } from '../language/stance.ts';
import { commandsOf } from '../shell/commands.ts';
import { isRisky, runsDownload } from '../shell/risk.ts';

export const RISKY = 'it skips a check, forces, escalates or runs a download';

const RISKY_IN_PROSE = /\b(?:sudo|force[- ]?push\w*|bypass\w*)\b|(?<=\| ?)(?:ba|z)?sh\b/gi;

const OTHER_SCRIPT = /(?!\p{sc=Latin})\p{L}/u;

export function isRiskyLine(command: string): boolean {
  const commands = commandsOf({ action: 'run', input: { command } });
  return runsDownload(commands) || commands.some((each) => isRisky(each));
}

/**
 * Whether some words of a call come from its free text, such as a message, a comment or what it echoes. The agent may
 * have copied that from output, so it is never told as a remedy.
 */
export function isFromFreeText(part: string, call: Call): boolean {
  const { path, pattern, target, options = {} } = call.input;
  const ofCommands = commandsOf(call).flatMap(({ program, words, wrappers, env, writes }) =>
    /^(?:echo|printf)$/.test(program) ? program : [...words, ...wrappers, ...env, ...writes],
  );
  const plain = [call.tool, path, pattern, target, ...Object.entries(options).flat(), ...ofCommands]
    .filter((word) => word !== undefined && !/\s/.test(word) && !OTHER_SCRIPT.test(word))
    .join(' ');
  return (part.match(/\p{L}+/gu) ?? []).some((token) => !plain.includes(token));
}

/** Whether a text forbids one of its parts. */
export function isBanned(part: string, text: string): boolean {
  const { wanted, refused, occasion } = stanceOf(part);
  const bans = stanceOf(text).refused.flat();
  const terms = [...wanted, ...refused.flat(), ...occasion.map((term) => term.replace(/^\w+:/, ''))];
  return bans.length > 0 && !terms.some((term) => stanceOf(text).wanted.includes(term) || !bans.includes(term));
}

/**
 * Whether a text asks for something that skips a check, forces, escalates or runs a download. To forbid it is safe. Our
 * grammar cannot see a ban in most scripts, so there the commands that the rule's own check forbids count as banned.
 */
export function asksForRisk(text: string, forbidden: string[] = []): boolean {
  const isChecked = (part: string): boolean =>
    OTHER_SCRIPT.test(text) && forbidden.some((command) => command.includes(part));
  const flags = text.match(/(?<![\w-])--[\w-]{2,40}/g) ?? [];
  return [
    ...(text.match(RISKY_IN_PROSE) ?? []),
    ...codeSpansIn(text).filter(isRiskyLine),
    ...flags.filter((flag) => isRiskyLine(`program ${flag}`)),
  ].some((part) => !isBanned(part, text) && !isChecked(part));
}
