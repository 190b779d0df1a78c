import { Command } from 'commander';
import { VERSION } from '../home/package.ts';
import { homeFrom } from '../home/paths.ts';
import { apiFor } from './api.ts';
import { CATALOGUE, type CommandSpec } from './catalogue.ts';
import type { Invocation } from './command.ts';

async function run(spec: CommandSpec, { args, opts }: { args: string[]; opts: Invocation['options'] }): Promise<void> {
  const home = homeFrom(process.env);
  const invocation: Invocation = {
    args,
    options: opts,
    home,
    api: apiFor(home),
    place: { project: opts.project, cwd: process.cwd() },
  };
  const exitCode = await (await spec.load()).run(invocation as Invocation<never>);
  process.exitCode = exitCode ?? 0;
}

export function buildProgram(): Command {
  const program = new Command('saidonce')
    .description('Makes Claude Code learn from its own history.')
    .version(VERSION)
    .helpCommand(false)
    .exitOverride()
    .addHelpText('after', '\nStart with `saidonce learn`. Every command has --help, with examples.');

  for (const [group, specs] of Object.entries(CATALOGUE)) {
    for (const spec of specs) {
      const command = program.command(spec.usage).description(spec.summary).helpGroup(`${group}:`);
      for (const [flags, meaning] of Object.entries(spec.options ?? {})) command.option(flags, meaning);
      command.addHelpText(
        'after',
        ['\nExamples:', ...spec.examples.map((example) => `  saidonce ${example}`)].join('\n'),
      );
      command.action(() => run(spec, { args: command.args, opts: command.opts() }));
    }
  }
  return program;
}
