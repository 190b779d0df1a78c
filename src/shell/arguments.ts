import { once } from '../core/session.ts';
import { fromSubcommand, type Invoked, isFlag, lettersIn } from './parse.ts';
import { toolNamed } from './tools.ts';

/** A command's arguments from its subcommand on, by their roles. */
export interface Arguments {
  /** With clusters taken apart: `-rf` gives `-rf`, `-r` and `-f`. */
  flags: string[];
  operands: string[];
  /** What flags were given, such as a commit's message. */
  values: string[];
}

/** Flags whose value could pass for a flag or an operand. */
const VALUED = new Map(
  Object.entries({
    gh: '-t -b -F -B -H -R -f -q --title --body --base --head --repo --jq --notes',
    'git clean': '-e --exclude',
    'git commit': '-m -F -C -c -t --message --file --author --date --trailer',
    'git grep': '-e',
    'git log': '-S -G -n --grep --author',
    'git merge': '-m -s -X --message',
    'git push': '-o --push-option --repo',
    'git stash': '-m --message',
    'git tag': '-m -F --message',
    grep: '-e -f --regexp',
    perl: '-e -E',
    rg: '-e -g -t --regexp --glob',
    sed: '-e -f --expression',
  }).map(([name, flags]) => [name, flags.split(' ')]),
);

/** Programs whose long options have one dash. */
const NEVER_CLUSTER = new Set(['find', 'go', 'java', 'terraform', 'tofu', 'xcodebuild', 'ffmpeg', 'openssl', 'gcc']);
/** They only print what follows them. */
const PRINTERS = new Set(['echo', 'printf']);

/** Flags that take a value only when it is joined to them, as in `-uno`. */
const JOINED = new Map([['git commit', ['-u', '-S']]]);

function lettersOf(cluster: string, valued: string[]): { letters: string[]; rest: string } {
  const all = lettersIn(/^-[A-Za-z]*/.exec(cluster)?.[0] ?? '');
  const count = all.findIndex((flag) => valued.includes(flag)) + 1 || all.length;
  return { letters: all.slice(0, count), rest: cluster.slice(count + 1) };
}

export const argumentsOf = once((command: Invoked): Arguments => {
  const { program } = command;
  if (PRINTERS.has(program)) return { flags: [], operands: [], values: [] };
  const args = fromSubcommand(command);
  const valued = VALUED.get(`${program} ${args[0]}`) ?? VALUED.get(program) ?? [];
  const endsCluster = [...valued, ...(JOINED.get(`${program} ${args[0]}`) ?? [])];
  const found: Arguments = { flags: [], operands: [], values: [] };
  // Only git's own options mean something else before the subcommand than after it.
  if (program !== 'git') found.flags = command.args.slice(0, -args.length).filter(isFlag);

  let expects: 'anything' | 'value' | 'operands' = 'anything';
  for (const arg of args) {
    if (expects === 'value') {
      found.values.push(arg);
      expects = 'anything';
    } else if (expects === 'operands' || !/^-[^\s=]+(?:=|$)|^-m/.test(arg)) {
      found.operands.push(arg);
    } else if (arg === '--') {
      expects = 'operands';
    } else {
      const isCluster = !arg.startsWith('--') && !NEVER_CLUSTER.has(program);
      const { letters, rest } = isCluster ? lettersOf(arg, endsCluster) : { letters: [], rest: '' };
      found.flags.push(arg);
      for (const letter of new Set(letters)) found.flags.push(letter);
      if (!rest && valued.includes(letters.at(-1) ?? arg)) expects = 'value';
    }
  }
  return found;
});

/** The ways to spell the same operands: with and without the `run` before a script's name. */
export function spellingsOf(command: Invoked): string[][] {
  const { operands } = argumentsOf(command);
  if (toolNamed(command.program).scripts !== 'run') return [operands];
  if (operands[0] === 'run') return [operands, operands.slice(1)];
  return command.program === 'npm' && !/^(?:test|start)$/.test(operands[0] ?? '')
    ? [operands]
    : [operands, ['run', ...operands]];
}
