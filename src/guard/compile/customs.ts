/** Reads "do it in this form", for the forms that a call shows. */
import { type Form, form } from './phrases.ts';

const PULL_REQUESTS = '(?:all )?(?:PRs?|pull requests?)';
const CONVENTIONAL = '(?:the )?conventional[- ]commits?(?: (?:format|style|spec(?:ification)?|standard|messages))?';
const MESSAGES = '(?:all )?(?:git )?commit(?:s| messages?)';
const FOLLOW = '(?:use|follow|write)';

/** Only those that are no name in a well-known API, as `cancelled` and `grey` are. */
const BRITISH = `behaviour colour colours favour favourite organise organisation initialise summarise optimise
  recognise customise prioritise`.split(/\s+/);

export const CUSTOMS: Form[] = [
  form(`${FOLLOW} ${CONVENTIONAL} for ${MESSAGES} and (?:PR|pull request) titles(?: and descriptions)?`, () => ({
    run: ['git commit', 'gh pr create'],
    unless: 'conventional',
  })),
  form(
    `${FOLLOW} ${CONVENTIONAL}(?: for ${MESSAGES})?|${MESSAGES} (?:(?:must|should) )?${FOLLOW} ${CONVENTIONAL}`,
    () => ({ run: ['git commit'], unless: 'conventional' }),
  ),
  form(`(?:only )?(?:use )?squash[- ](?:and[- ])?merg(?:es?|ing)(?: (?:for )?${PULL_REQUESTS})?(?: only)?`, () => ({
    run: ['gh pr merge --merge|-m|--rebase|-r'],
    instead: 'gh pr merge --squash',
  })),
  form(`(?:open|create) (?:${PULL_REQUESTS} as (?:a )?drafts?|draft ${PULL_REQUESTS})`, () => ({
    run: ['gh pr create !--draft|-d|--web'],
    instead: 'gh pr create --draft',
  })),
  form('(?:use|write in) (?:US|American)(?: English)?(?: spellings?|(?<=English))', () => ({
    edit: ['*.md', '*.mdx'],
    write: BRITISH,
  })),
];
