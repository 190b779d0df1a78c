import type { Remedy } from '../../../core/kinds/gotcha.ts';
import { isSubagentTool } from '../../../core/tools.ts';
import { type Cause, type CauseReader, ODDS } from '../cause.ts';
import { isWorkInProgress } from '../classes.ts';
import { fingerprintOf, statesConstraint } from '../diagnostic.ts';
import { type Failure, signOf } from '../failure.ts';
import { hasWorked, trial } from '../trials.ts';
import { code, isBrief, messageInJson, quoted } from '../wording.ts';
import { isInSchema, unknownNameIn } from './names.ts';

const MAX_CALLS_TO_ALTERNATIVE = 3;

function unknownHelper(failure: Failure): Cause | undefined {
  const { tool, input } = failure.call;
  const sign = signOf(
    failure,
    /^Unknown (?:skill|slash command): |^Agent type '.{1,100}' not found|^Skill \S{1,100} (?:is not a prompt-based|cannot be used with)/,
  );
  const name = input.target;
  if (!sign || name === undefined) return undefined;
  const noun = isSubagentTool(tool) ? 'agent type' : 'skill';
  const bare = name.slice(name.lastIndexOf(':') + 1);
  const isUnknown = !sign.line.startsWith('Skill');
  return {
    key: `${noun} ${name}`,
    failureClass: 'unknown_name',
    issue: isUnknown ? `${code(name)} is an unknown ${noun}` : `The Skill tool cannot run ${code(name)}`,
    diagnostic: sign.line.replace(/ Available agents:.*/, ''),
    proof: 'remedy',
    odds: ODDS.fair,
    fails: trial.use(tool, name),
    family: isUnknown ? { key: `${noun}s`, lead: `There is no ${noun}`, member: code(name) } : undefined,
    remedy: ({ later }) => {
      const real = later.find(
        (call) =>
          call.tool === tool && hasWorked(call) && call.input.target !== name && call.input.target?.includes(bare),
      )?.input.target;
      return real === undefined
        ? undefined
        : { text: `${code(real)} worked`, named: `${code(name)} is ${code(real)}`, works: trial.use(tool, real) };
    },
  };
}

function closedSite(failure: Failure): Cause | undefined {
  const sign =
    failure.call.tool === 'WebFetch' ? signOf(failure, /status code (40[13])|unable to fetch from/) : undefined;
  const host = /^https?:\/\/([\w.-]{1,100})/.exec(failure.call.input.target ?? '')?.[1];
  if (!sign || host === undefined) return undefined;
  return {
    key: `site ${host}`,
    failureClass: 'auth_error',
    issue: `WebFetch is refused by ${code(host)}${sign.subject ? ` (${sign.subject})` : ''}`,
    diagnostic: sign.line,
    proof: 'recurrence',
    odds: ODDS.low,
  };
}

function changedOption(before: Record<string, string>, after: Record<string, string>): Remedy | undefined {
  const added = Object.keys(after).filter((name) => !(name in before));
  const risky = added.some((name) => /force|skip|confirm|unsafe|dangerous/i.test(name));
  if (added.length > 0)
    return added.length > 2 ? undefined : { text: `it worked with ${added.map(code).join(' and ')}`, risky };
  const [change, ...others] = Object.entries(after).filter(([name, value]) => before[name] !== value);
  // Another value may well be another request, so this proves nothing.
  return change && others.length === 0 && isBrief(change[1]) && change[1] !== 'true'
    ? { text: `${code(change.join(': '))} worked`, loose: true }
    : undefined;
}

/** A query that a database's tool ran. Each guess at the schema is new, and together they are one pitfall. */
function guessedSchema(failure: Failure): Cause | undefined {
  const name = /^mcp__.+?__(.+)/.exec(failure.call.tool)?.[1];
  const guess = name && unknownNameIn({ ...failure, said: failure.said.replaceAll('\\"', '"') });
  if (!name || !guess || !isInSchema(guess.noun)) return undefined;
  const family = {
    key: `${guess.noun} ${name}`,
    lead: `Queries through ${code(name)} guessed at the schema, and found no ${guess.noun}`,
    member: code(guess.subject),
  };
  return {
    key: `${family.key} ${guess.subject}`,
    failureClass: 'unknown_name',
    issue: `${family.lead} ${family.member}`,
    diagnostic: guess.line,
    proof: 'sighting',
    odds: ODDS.modest,
    within: [family.key],
    family,
  };
}

/** Each of a server's tools may put its own words before one reason. */
const reasonIn = (quote: string): string =>
  quote.split(': ').findLast((clause) => clause.split(' ').length > 3) ?? quote;

/** Any server's tool may fail in words that no table knows. */
function failingServerTool({ call, said, looksLike }: Failure): Cause | undefined {
  const [, server, name] = /^mcp__(.+?)__(.+)/.exec(call.tool) ?? [];
  const [line = ''] = (messageInJson(said) ?? said).split('\n');
  const failureClass = looksLike ?? 'other_error';
  const quote = quoted(line);
  if (!server || !name || !quote || isWorkInProgress(failureClass) || failureClass === 'network_error')
    return undefined;
  return {
    key: `tool ${server} ${fingerprintOf(reasonIn(quote))}`,
    failureClass,
    issue: `${code(name)} of the ${code(server)} server failed with ${quote}`,
    diagnostic: line,
    proof: 'remedy',
    odds: ODDS.modest,
    isConstraint: statesConstraint(quote),
    remedy: ({ later }) => {
      const next = later
        .slice(0, MAX_CALLS_TO_ALTERNATIVE)
        .find((each) => each.tool.startsWith(`mcp__${server}__`) && hasWorked(each));
      if (!next) return undefined;
      if (next.tool !== call.tool)
        return { text: `${code(next.tool.slice(`mcp__${server}__`.length))} was used next`, loose: true };
      return changedOption(call.input.options ?? {}, next.input.options ?? {});
    },
  };
}

/** Tools that stand on something outside the conversation: a language server, a worktree, a plugin, a provider. */
const NEEDS_SETUP = /^(?:Agent|Task|Skill|LSP|WebSearch|EnterWorktree|ReadMcpResourceTool)$/;

function failingHelper({ call, said, looksLike }: Failure): Cause | undefined {
  const [line = ''] = said.split('\n');
  const quote =
    NEEDS_SETUP.test(call.tool) && looksLike !== 'network_error' ? quoted(messageInJson(said) ?? line) : undefined;
  if (!quote || /interrupt|abort|overloaded|limit/i.test(line)) return undefined;
  return {
    key: `tool ${call.tool} ${fingerprintOf(quote)}`,
    failureClass: 'other_error',
    issue: `The ${call.tool} tool failed with ${quote}`,
    diagnostic: line,
    proof: 'remedy',
    odds: ODDS.modest,
    isConstraint: statesConstraint(quote),
  };
}

function unknownParameter(failure: Failure): Cause | undefined {
  const sign = signOf(failure, /An unexpected parameter `([\w-]{1,40})` was provided/);
  const { tool } = failure.call;
  return (
    sign && {
      key: `parameter ${tool} ${sign.subject}`,
      failureClass: 'usage_error',
      scope: 'global',
      issue: `The ${code(tool)} tool has no ${code(sign.subject)} parameter`,
      diagnostic: sign.line,
      proof: 'recurrence',
      odds: ODDS.low,
      selfExplaining: true,
    }
  );
}

/** Failures of tools other than the shell. */
export const toolCauses: CauseReader = (failure) =>
  unknownHelper(failure) ??
  closedSite(failure) ??
  unknownParameter(failure) ??
  guessedSchema(failure) ??
  failingServerTool(failure) ??
  failingHelper(failure);
