import type { Call } from '../../core/session.ts';
import { commandsOf, type NamedCommand } from './commands.ts';
import { failed } from './outcome.ts';

export type CheckKind = 'test' | 'lint' | 'build' | 'format';

const KINDS: [CheckKind, RegExp][] = [
  ['test', /[ :](?:tests?|spec|e2e|unittest|nextest)\b|\b(?:pytest|vitest|jest|mocha|rspec|phpunit|ctest|tox|bats)$/],
  [
    'lint',
    /[ :](?:lint|vet|clippy|check|credo|dialyzer|verify|validate)\b|\b(?:eslint|oxlint|biome|ruff|flake8|pylint|rubocop|shellcheck|stylelint|staticcheck|vale|markdownlint(?:-cli2?)?)$|^(?:golangci-lint|pre-commit) run/,
  ],
  ['build', /[ :](?:build|compile|type-?check)\b|\b(?:tsc|mypy|pyright|xcodebuild)$|^make$/],
  ['format', /[ :](?:fmt|format)\b|\b(?:gofmt|goimports|prettier|black|rustfmt)$/],
];
const NO_CHECK = /^(?:git|gh|glab|go run|node|bash|sh) /;
/** Spares most lines their parsing. */
const MAY_CHECK =
  /test|spec|e2e|jest|mocha|phpunit|tox|bats|lint|vet|clippy|check|credo|dialyzer|verify|validate|biome|ruff|flake8|rubocop|vale|pre-commit|build|compile|tsc|mypy|pyright|make|fmt|format|goimports|prettier|black/;

export function checkKindOf({ name, rest }: NamedCommand): CheckKind | undefined {
  if (NO_CHECK.test(name) || rest.some((arg) => /^--(?:help|version)$/.test(arg))) return undefined;
  return KINDS.find(([, pattern]) => pattern.test(name))?.[0];
}

export interface Check {
  name: string;
  kind: CheckKind;
  /** The arguments that narrow it to some files or tests. None means everything. */
  targets: string[];
}

/** The tests, linters and builds of one call, with their joint result. */
export interface CheckRun {
  checks: Check[];
  passed: boolean;
}

export function checkRunOf(call: Call): CheckRun | undefined {
  const { outcome } = call.result ?? {};
  if ((outcome !== 'ok' && outcome !== 'failed') || !MAY_CHECK.test(call.input.command ?? '')) return undefined;
  const checks = commandsOf(call).flatMap((command): Check | [] => {
    const kind = checkKindOf(command);
    const targets = command.rest.filter((arg) => !arg.startsWith('-') && !/^(?:\.|\.\/\.\.\.|run|\d+m?s?)$/.test(arg));
    return kind && kind !== 'format' ? { name: command.name, kind, targets } : [];
  });
  return checks.length > 0 ? { checks, passed: !failed(call) } : undefined;
}

/** Whether `later` runs at least what `earlier` did. */
export function covers(later: Check, earlier: Check): boolean {
  if (later.name !== earlier.name) return false;
  return later.targets.every((target) => earlier.targets.includes(target));
}
