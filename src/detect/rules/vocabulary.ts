import { anyOf, wordsLike } from '../../core/wording.ts';

/** Verbs that say how to work, whatever the task. */
export const MANNER_VERB =
  anyOf(`use, go(?:es)? (?:in|into|under), lives? in, belongs?, prefer, favou?r, stick, follow, keep, put, place, name, prefix, write, treat, ask
  avoid, reuse, respond, reply, answer, speak, talk, explain, be, stay, leave, wait, assume, store, wrap, indent, sign
  document, delegate, work`);

/** Verbs that open an order. */
export const VERB = `(?:${MANNER_VERB}|${anyOf(`add, create, make, ensure, do, run, rerun, check, verify, validate, confirm, test
  lint, format, build, rebuild, compile, commit, push, pull, merge, rebase, squash, stage, branch, checkout, tag, bump
  deploy, release, publish, install, update, upgrade, pin, fix, change, edit, modify, touch, remove, delete, drop, move
  rename, split, break, extract, import, export, call, pass, set, define, declare, annotate, include, exclude, mention
  read, look, search, review, plan, think, start, restart, stop, open, close, tell, show, give, let me, list, report
  summari[sz]e, log, throw, raise, return, handle, catch, mock, skip, ignore, generate, regenerate, sort, group, limit
  link, reference, save, send, go, get, take, try, apply, implement, activate, source, execute, invoke, spawn, match
  double[- ]check, clean, comment, translate, quote, escape, suggest, propose, focus, default, switch, mark, note
  prioriti[sz]e, respect, order, align, centre, center, let (?:the|them)`)})`;

export const NEGATION = anyOf(String.raw`never, not, \w+n't, don'?ts?, avoid`);

const TOOLS =
  anyOf(String.raw`npm, pnpm, yarn, bunx?, npx, deno, nvm, pip3?, pipx, uvx?, poetry, pipenv, conda, venv, virtualenv
  python3?, cargo, clippy, rustfmt, gofmt, gradlew?, maven, mvn, bundler?, composer, dotnet, mix, makefile, justfile, cmake
  bazel, nix, brew, homebrew, apt, mise, asdf, docker, podman, kubectl, helm, terraform, git, gh, glab, jj, rg, ripgrep
  grep, sed, jq, curl, tmux, bash, zsh, powershell, pwsh, wsl, sudo, jest, vitest, mocha, pytest, unittest, rspec, phpunit
  junit, playwright, cypress, eslint, prettier, biome, ruff, mypy, pyright, rubocop, tsc, xcodebuild, mcp`);
export const TOOL = wordsLike(TOOLS);

/** How work is done, as opposed to what the product does. */
export const WAY_OF_WORKING = wordsLike(String.raw`${TOOLS}
  commit(?:s|ted|ting|ed)?, push(?:es|ed|ing)?, branch(?:es)?, main, master, prs?, pull requests?, merg(?:e|es|ing)
  rebas(?:e|ing), squash\w*, amend\w*, stash\w*, worktrees?, \.?gitignored?, co-?authored?\S*, attribution, changelog
  tests?, testing, tdd, mock(?:s|ing)?, fixtures?, assertions?, coverage, lint\w*, formatters?, type-?check\w*, ci, warnings
  (?:re)?build(?:s|ing)?, deploy\w*, releas(?:e|es|ing), migrations?, prod, production, (?:dev|the) server, dependenc(?:y|ies)
  packages, librar(?:y|ies), lock ?files?, secrets?, credentials, \.env\w*, generated (?:code|files?), new files, scripts
  comments, docstrings?, jsdoc, docs, documentation, readme\S*, markdown, emojis?, em[- ]?dash(?:es)?, jargon
  tabs, spaces, semicolons?, quotes, indent\w*, imports?, exports, naming, (?:variable|function|class|file|test) ?names, \w+[_ -]?case names?, camel-?case, (?:snake|kebab|pascal)[_ -]?case
  type (?:hints?|annotations?|assertions?), types, any type, casts?, hard-?cod\w+, magic (?:numbers|strings), fallbacks
  backwards?[- ]compat\w+, workarounds?, hacks?, conventions?, coding style, code style, inline styles, typescript
  schemas?, specs?, plans?, settings\S*, config\w*, tokens, repo(?:sitory)?, folders?, director(?:y|ies), architecture, patterns?
  abstractions?, refactor\w*, logging, reviews?, ignored, api keys?, version\w*, code, functions, classes, components, variables, exceptions, errors, logger, console\.log, unwrap, over-?engineer\w*
  methods, interfaces, helpers?, modules, constants, enums, structs, controllers, handlers, queries, sql, business logic, \w+ layer
  duplicat\w+, abbreviations, todos?, root cause, tickets?, terminal, commands, skills?, screenshots?, logs, css, tailwind
  sub-?agents?, ask me, asking, ask (?:first|before), ask$, tell me, permission, approval, questions?, guess\w*, assum\w+, apologi[sz]\w+
  summar(?:y|ies|i[sz]ing), concise, (?:answers|replies|responses), style, verbose, english, spelling, (?:respond|reply|answer|speak|talk)(?: to me)? in`);

/** What is handed in, for which people set standards. */
export const WORK_PRODUCT =
  wordsLike(`commits?, commit messages?, prs?, pull requests?, branch names?, tests?, specs, assertions
  migrations?, docs, docstrings, code comments, imports, exports, functions?, methods?, classes, components?, modules?
  handlers, controllers, queries, interfaces, helpers, constants, variables, exceptions, log messages
  types, (?:file|variable) ?names, \\w+ (?:code|changes), dependencies, secrets, scripts`);

/** What a running program does. Feature requests are full of these, and of "always" and "never". */
export const PRODUCT_BEHAVIOUR =
  wordsLike(String.raw`show(?:s|n|ing)?(?! me), display\w*, (?:re-)?render\w*, hid(?:e|es|den)
  visible, appears?, redirect\w*, click\w*, taps?, hover\w*, scroll\w*, expand\w*, collaps\w+, highlight\w*, animat\w+
  sticky, enabled, disabled, selected, sorted, expires?, be able to, (?:the|a) user, users (?:can|should|must|see)
  (?<=^|(?:always|never|should|must|not|n't|to) )(?:print|return|retry|exit|send|sort|fall back)(?! me| imports| .* instead of)`);

/** A condition that the program meets as it runs, as opposed to one that the agent or the person does. */
export const RUNTIME_CONDITION = wordsLike(
  String.raw`(?:if|when|whenever|once) (?!(?:you|i|we|\w+ing|possible|in doubt|unsure|asked|done|needed|necessary)\b)\w+`,
);

/** The parts of a product that such requests are about. */
export const PRODUCT_PART =
  wordsLike(`buttons?, modals?, dialogs?, dropdowns?, menus?, sidebar, navbar, header, footer, tooltips?
  icons?, banner, spinner, pop-?ups?, pages?, screens?, panels?, charts?, cards?, windows?, columns?, rows?, users, players?
  visitors?, log(?:ged)?[ -]?(?:in|out)`);

/** Words that point at the thing in hand, so that the clause means nothing in another session. */
export const POINTER =
  wordsLike(String.raw`this, these, those, both(?![^.,]* and ), (?:do|did|does|like|of|for|with|to|about|on|in|(?!make sure|ensure|note|assume|verify|check|confirm)${VERB}) that
  that (?:one|file|way|part), (?<!(?:if|when) )there(?! (?:is|are|was|should|must))(?!'s), the (?:above|other|rest|former|latter)
  (?:option|step|phase|point|item|bullet|line|issue|pr|task) #?(?:\d+|[a-d](?=[,.]|$)), #\d+`);

/** Words that tie a clause, more loosely, to the work in hand. */
export const IN_HAND = wordsLike(
  'the (?:same|current|previous|last|next|new|old), now, again, too, as well, (?<!(?:ask|asking|me) )first, then, also, still, \\d{3,}',
);

export const HEDGE =
  wordsLike(`maybe, perhaps, can we, probably, might, could, i (?:think|guess|wonder|feel|believe|suppose), not sure, (?:my|just) guess\\w*, wondering
  seems?, consider, in theory, what if`);

/** The files and places in which people keep standing instructions for an agent. */
export const MEMORY =
  anyOf(String.raw`@?(?:[\w.~/-]{0,40}/)?(?:claude|agents?|gemini)(?:\.local)?[. ]md, (?:your|the project|project|to) memor(?:y|ies)
  (?:your|the project) (?:instructions|rules), \.cursorrules`);
