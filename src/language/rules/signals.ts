import { MANNER_VERB, VERB } from '../clause.ts';
import {
  anyOf,
  DO_NOT,
  HENCEFORTH,
  IN_THIS_PROJECT,
  isOneOff,
  masked,
  openingWith,
  SCOPE,
  wordsLike,
} from '../grammar.ts';
import { type TypedClause, withoutSmallTalk } from './chat.ts';

/** What the wording of a clause shows. */
export interface Signals {
  /** "Always" or "never" governs its verb. */
  absolute: boolean;
  /** "From now on" or "in this repo" opens or closes it, or it names a convention. */
  lasting: boolean;
  /** It is about commits, tests, tools, style or how to talk. */
  aboutWork: boolean;
  /** Its verb says how rather than what: "use", "keep", "prefer". */
  manner: boolean;
  /** It says what the program being built should do. */
  aboutProduct: boolean;
  /** "Now", "again", "the same": it leans on the work in hand. */
  inHand: boolean;
}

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
const PRODUCT_PART =
  wordsLike(`buttons?, modals?, dialogs?, dropdowns?, menus?, sidebar, navbar, header, footer, tooltips?
  icons?, banner, spinner, pop-?ups?, pages?, screens?, panels?, charts?, cards?, windows?, columns?, rows?, users, players?
  visitors?, log(?:ged)?[ -]?(?:in|out)`);

/** Words that point at the thing in hand, so that the clause means nothing in another session. */
const POINTER =
  wordsLike(String.raw`this, these, those, both(?![^.,]* and ), (?:do|did|does|like|of|for|with|to|about|on|in|(?!make sure|ensure|note|assume|verify|check|confirm)${VERB}) that
  that (?:one|file|way|part), (?<!(?:if|when) )there(?! (?:is|are|was|should|must))(?!'s), the (?:above|other|rest|former|latter)
  (?:option|step|phase|point|item|bullet|line|issue|pr|task) #?(?:\d+|[a-d](?=[,.]|$)), #\d+`);

/** Words that tie a clause, more loosely, to the work in hand. */
export const IN_HAND = wordsLike(
  'the (?:same|current|previous|last|next|new|old), now, again, too, as well, (?<!(?:ask|asking|me) )first, then, also, still, \\d{3,}',
);

const HEDGE =
  wordsLike(`maybe, perhaps, can we, probably, might, could, i (?:think|guess|wonder|feel|believe|suppose), not sure, (?:my|just) guess\\w*, wondering
  seems?, consider, in theory, what if`);

const ABSOLUTE =
  openingWith(String.raw`(?:(?:let's )?(?:make sure|ensure) (?:that )?)?(?:(?:we|you|i|let's|to) )?(?:always|never)
  (?:\S+ ){0,4}?(?:should|must|to) (?:always|never|ever), (?:we |i )?${DO_NOT} ever, under no circumstances?
  you(?: are|'re)(?:(?: not|n't) (?:allowed|supposed)| never), you must(?: not|n't), it(?: is|'?s) (?:not allowed|forbidden)
  .*[,.] (?:always|ever|no exceptions)[.!]*$, [^,]+,\snever`);
const COMPLAINT = openingWith(`(?:i|we) always (?:get|see|have|end|forget|thought), you always(?! (?:need|have) to)
  (?:never|always) (?:get (?:an?|th\\w+)|happen|finish|load|works?$)`);

const OPENS_WITH_SCOPE = new RegExp(`\\b(?!everywhere|globally)${SCOPE}`, 'i');
/** At the end of a sentence, "in the future" and "next time" muse more often than they order. */
const CLOSES_WITH_SCOPE = new RegExp(
  ` (?!in (?:the )?future|next time|everywhere|globally)${SCOPE}(?:[.!]*$|[,;])`,
  'i',
);
const NAMES_CUSTOM = openingWith(`(?:it(?: is|'?s) )?our (?:convention|rule|policy|standard)
  (?:this|our) (?:repo|repository|project|codebase|team)`);

const BEFORE_VERB = anyOf(
  "we, you, i, let's, please, are, want, need, try, to, always, never, only, do, not, don'?t, ever",
);
const MANNER = wordsLike(String.raw`^(?:${BEFORE_VERB} ){0,5}(?!(?<=to )be )${MANNER_VERB}
  (?:should|must) (?:\w+ly |not |never |always )?(?!be )${MANNER_VERB}, (?:go(?:es)?|lives?) (?:in|into|under), belongs?`);

/** With an object and nothing on how, these ask for a piece of writing. */
const MAKES = /^(?:write|explain|document) (?!(?:.* )?(?:in|with|as|using) (?!this|our))/i;

/** A condition on what the agent or the person does is about work, in whatever words. */
const AGENT_ACTS = wordsLike(
  '(?:when(?:ever)?|time|before|after|unless) (?:you|i (?:ask|say|tell|approve)), (?:your|my)self, by hand',
);

const DANGLING =
  /^(?:(?!and |then )[^\s,;]+ ){1,6}?(?:it|them|that(?! is| was))(?:[.,!]|$| (?:in|on|to|for|with|by|as|up|out|from|and|like|is|was|an?|more|so)\b)/i;
const CONDITION_LEFT_BEHIND = /(?:\b(?:if|unless) [^,;]{0,150}|^(?:if|unless|when) .*)[,;] (?:then )?$/i;
/** "Frontend:" narrows what follows it, and "Copilot:" says whose words they are. */
const LABEL = /^(?:\S+ )?\S+(?::| [-–—]) $/;
/** In "lint before each commit, CI is red again", only the aside is about today. */
const ASIDE = /[,;] (?:\S+ ){1,3}(?:is|are|was|were) .*/i;
const NOT_POINTING = new RegExp(
  `${HENCEFORTH}|${IN_THIS_PROJECT}|^this is|this (?:repo|project|code ?base|library|app|package)|this again:`,
  'gi',
);
/** "Never delete" has lost its object, and "never guess" needs none. */
const BARE_VERB = new RegExp(`^(?:${BEFORE_VERB} )*(\\S+)$`, 'i');
/** What a cut through a quotation, a bracket or a list leaves. */
const LOOSE_END = /["“”`]|^[^([]*[)\]]|[([][^)\]]*$|[:：]$/;
const MAX_WORDS = 32;

export function signalsOf({ said: typed, form, core, front }: TypedClause): Signals {
  const said = front + core;
  const aboutWork = WAY_OF_WORKING.test(typed) || AGENT_ACTS.test(said);
  const manner = MANNER.test(core);
  const absolute = ABSOLUTE.test(core) && !COMPLAINT.test(core);
  // "Write a README for this project" is a task, and "use tabs in this project" is not.
  const canBeScoped =
    (manner && (front !== '' || !MAKES.test(core))) || absolute || (form !== 'order' && form !== 'duty');
  const scope = OPENS_WITH_SCOPE.exec(front)?.[0] ?? CLOSES_WITH_SCOPE.exec(core)?.[0];
  // "Always use the Button component" names a part of the product, and still says how to write it.
  const saysHow = manner && form !== 'norm';
  return {
    absolute,
    lasting:
      (scope !== undefined && (canBeScoped || new RegExp(HENCEFORTH, 'i').test(scope))) || NAMES_CUSTOM.test(core),
    aboutWork,
    manner,
    aboutProduct:
      (PRODUCT_BEHAVIOUR.test(said) && !(saysHow && aboutWork)) ||
      (PRODUCT_PART.test(said) && !(saysHow && !front) && !NAMES_CUSTOM.test(core)) ||
      (RUNTIME_CONDITION.test(said) && !aboutWork),
    inHand: IN_HAND.test(said.replace(NOT_POINTING, '').replace(ASIDE, '')),
  };
}

/** Whether these words, told alone in another session, would be whole and mean what they meant. */
export function standsAlone({ text, core, front, before }: Omit<TypedClause, 'form' | 'said'>): boolean {
  const said = front + core;
  const verb = BARE_VERB.exec(core)?.[1];
  const leansBack =
    POINTER.test(said.replace(NOT_POINTING, '')) ||
    (!/\w/.test(front.replace(NOT_POINTING, '')) && DANGLING.test(core)) ||
    CONDITION_LEFT_BEHIND.test(before) ||
    LABEL.test(withoutSmallTalk(before));
  const isCutShort =
    (verb !== undefined && !front && !WAY_OF_WORKING.test(verb)) || LOOSE_END.test(masked(text).replace(/`x+`/g, ''));
  // "Skip it for now, but from now on …" ends the exception.
  const isForNow = isOneOff(OPENS_WITH_SCOPE.test(front) ? text : before + text);
  return (
    !leansBack && !isCutShort && !isForNow && !HEDGE.test(before + masked(text)) && said.split(' ').length <= MAX_WORDS
  );
}
