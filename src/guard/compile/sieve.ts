/** A cheap first test. A new kind of rule has to get through it, which that kind's own test shows. */
import { anyOf } from '../../core/wording.ts';
import { BARE_COMMAND } from './commands.ts';

const DEMAND = new RegExp(
  String.raw`n['’‘´]t\b|dont\b|\b${anyOf(`never, not?, avoid, stop, uses?, prefer, run, only, before, prior, instead, rather, over, keep, pass
    forbidden, banned, prohibited, branch(?:es)?, conventional, squash, drafts?, US, american`)}\b`,
  'i',
);
const MARK = /[`"*/_@#]|\B'|\.\w|--|\w[!(]|[A-Z]\w+file/;
const SUBJECT = new RegExp(
  String.raw`${BARE_COMMAND}|\b${anyOf(`commit, push, force, amend, rebas, stash, reset, hooks, pre-?commit, merg, branch, main\\b, master, trunk, develop\\b, default, PRs?\\b, pull req
    e2e, integration, ci\\b, smoke, acceptance, dev\\w* server, globally, em[- ]?dash, co-auth, folder, dir(?:ectory)?\\b, dist\\b, vendor
    todo, fixme, debugger, as any, \\w*innerhtml, US\\b, american`)}`,
  'i',
);

/** Every rule that compiles demands something, of a thing that is quoted, a path, a flag, a command or a known subject. */
export const mayCompile = (rule: string): boolean => DEMAND.test(rule) && (MARK.test(rule) || SUBJECT.test(rule));
