import type { Finding } from '../../core/finding.ts';
import type { Session } from '../../core/session.ts';
import { stanceOf } from '../../core/stance.ts';
import { codeSpansIn } from '../../detect/grounds.ts';
import { isRisky, runsDownload } from '../../detect/pitfalls/risk.ts';
import { commandsOf } from '../../detect/work/commands.ts';
import type { Cited, Grounds } from './citations.ts';

/** What an item is read in the light of. */
export interface Setting {
  session: Session;
  grounds: Grounds;
  /** What the detectors found in the session. */
  detected: Finding[];
}

/** What an item may be stored as. */
export type Substance = Pick<
  Finding,
  'key' | 'text' | 'detail' | 'tags' | 'files' | 'commands' | 'cues' | 'snippet' | 'check'
> &
  Partial<Pick<Finding, 'events'>> & {
    /** The citation that is shown as its evidence. */
    cited: Cited;
    /** Why it awaits review. Without a doubt, every word of it comes from the user or from calls that were made. */
    doubt?: string;
  };

export type Reading = Substance | { dropped: string } | { known: string };

export const REFUSED = { dropped: 'a call that was refused gets no remedy' };

export function isRiskyLine(command: string): boolean {
  const commands = commandsOf({ tool: 'Bash', input: { command } });
  return runsDownload(commands) || commands.some((each) => isRisky(each));
}

const RISKY_IN_PROSE = /\b(?:sudo|force[- ]?push\w*|bypass\w*|skip\w*|disabl\w+|sandbox)\b|\| ?(?:ba|z)?sh\b/i;

/** Whether a text asks for something that skips a check, forces, escalates or runs a download. To forbid it is safe. */
export function asksForRisk(text: string): boolean {
  if (stanceOf(text).wanted.length === 0) return false;
  const flags = text.match(/(?<![\w-])--[\w-]{2,40}/g) ?? [];
  return (
    RISKY_IN_PROSE.test(text) || [...codeSpansIn(text), ...flags.map((flag) => `program ${flag}`)].some(isRiskyLine)
  );
}
