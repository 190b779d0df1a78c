import { unique } from '../../../core/collections.ts';
import { commandsOf, type NamedCommand } from '../../work/commands.ts';
import { type CauseReader, ODDS } from '../cause.ts';
import { signOf } from '../failure.ts';
import { sendsData } from '../programs.ts';
import { hasWorked } from '../trials.ts';
import { code } from '../wording.ts';

const MAX_TRIES = 4;

/** What a command asks an API for, without its query and with `…` for what varies between requests. */
export function routeOf({ program, name, args }: NamedCommand): string | undefined {
  const isRoute = (arg: string): boolean =>
    program === 'curl'
      ? /^(?:https?:\/\/|localhost:)/.test(arg)
      : name.startsWith('gh api') && /^[^\s=]+\//.test(arg.split('?')[0] ?? '');
  const target = args.find(isRoute);
  if (target === undefined) return undefined;
  return target
    .replace(/^https?:\/\/|^\/|\?.*/gs, '')
    .replace(/^repos\/[^/]+\/[^/]+/, 'repos/…')
    .replace(/\/(?:\d+|[\da-f-]{8,}|\$[^/]+)(?=\/|$)/g, '/…');
}

const requestsIn = (commands: NamedCommand[]): { command: NamedCommand; route: string }[] =>
  commands.flatMap((command) => {
    const route = routeOf(command);
    return route === undefined ? [] : { command, route };
  });

export const unknownRoute: CauseReader = (failure) => {
  const sign = signOf(failure, /Not Found \(HTTP 404\)|returned error: 40[45]|Cannot (?:GET|POST|PUT|DELETE) \//);
  const [request, ...others] = sign ? requestsIn(failure.commands) : [];
  if (!sign || !request || others.length > 0 || /\/(?:contents|branches|tags)\//.test(request.route)) return undefined;
  const { command, route } = request;
  const steps = route.split('/');
  const isAlike = (other: string): boolean =>
    other !== route && other.split('/').filter((step) => steps.includes(step)).length >= steps.length - 1;
  return {
    key: `route ${route}`,
    failureClass: 'unknown_name',
    issue: `${code(`${command.program === 'gh' ? 'gh api' : 'curl'} ${route}`)} is not found (404)`,
    diagnostic: sign.line,
    proof: 'remedy',
    odds: ODDS.fair,
    culprit: command,
    remedy: ({ later }) => {
      const worked = requestsIn(later.slice(0, MAX_TRIES).filter(hasWorked).flatMap(commandsOf)).find(
        (each) => isAlike(each.route) && sendsData(each.command) === sendsData(command),
      );
      if (!worked) return undefined;
      const fields = worked.command.args
        .flatMap((arg) => /^\w{1,30}(?==)/.exec(arg) ?? [])
        .filter((field) => !failure.typed.includes(`${field}=`));
      return { text: `${code(worked.route)}${fields[0] ? ` with ${code(fields[0])}` : ''} worked` };
    },
  };
};

const FIELD_ACCESS = /\.get\(['"]\w{1,40}['"]|\[['"]\w{1,40}['"]\]|(?<=['\s(])\.\w{1,40}(?=\[\])/g;

export const guessedShape: CauseReader = (failure) => {
  const sign = signOf(
    failure,
    /'(?:str|list)' object has no attribute '(?:get|keys|items)'|(?:string|list) indices must be integers|KeyError: (?:slice|0)|unhashable type: 'slice'|Cannot index (?:array|string|object) with/,
  );
  const [request] = sign ? requestsIn(failure.commands) : [];
  if (!sign || !request) return undefined;
  const { command, route } = request;
  const [host = ''] = route.split('/');
  return {
    key: `shape ${route}`,
    within: [`shapes ${host}`],
    failureClass: 'unknown_name',
    issue: `The JSON from ${code(route)} is not shaped as was guessed (array or wrapping object)`,
    diagnostic: sign.line,
    proof: 'remedy',
    odds: ODDS.low,
    culprit: command,
    family: {
      key: `shapes ${host}`,
      lead: 'The shape of the JSON (array or wrapping object) was misguessed for',
      member: code(route),
    },
    remedy: ({ later }) => {
      const retries = later
        .slice(0, MAX_TRIES)
        .filter((call) => hasWorked(call) && requestsIn(commandsOf(call)).some((each) => each.route === route));
      const [access] = unique(retries.flatMap(({ input }) => input.command?.match(FIELD_ACCESS) ?? [])).filter(
        (each) => !failure.typed.includes(each),
      );
      return access === undefined
        ? undefined
        : { text: `${code(access.startsWith('.get') ? `${access})` : access)} worked` };
    },
  };
};
