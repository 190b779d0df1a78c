/** Reads "not without asking me". */
import type { Check } from '../../core/check.ts';
import { anyOf } from '../../core/wording.ts';
import { deedIn } from './deeds.ts';
import { type Form, form, NEVER } from './phrases.ts';

const CLEARLY = '(?:(?:explicitly|specifically) )?';
const LEAVE = "(?:(?:my|the user's|explicit|user|prior) )*(?:permission|approval|confirmation|consent)";
const ASKING = `(?:first )?(?:asking|checking with|confirming with)(?: me| the user)?(?: for ${LEAVE})?(?: first)?`;
const ASKED = anyOf(`(?:being )?${CLEARLY}(?:asked|told|requested|instructed)(?: to(?: do so)?)?(?: by the user)?
  (?:i|the user) ${CLEARLY}(?:asks?|says? so|tells? you|requests?)(?: you)?(?: to| for it| it)?`);
const CONSENT = `(?:without|unless|until|after|when|if|with) (?:${LEAVE}|${ASKING}|${ASKED})`;

function onlyIfAsked(deed: string): Check | undefined {
  const check = deedIn(deed);
  return check && { ...check, unless: 'asked' };
}

export const CONSENTS: Form[] = [
  form(`${NEVER} (.+?),? (?=without|unless|until)${CONSENT}`, onlyIfAsked),
  form(`only (.+?) (?!without|unless|until)${CONSENT}`, onlyIfAsked),
  form(`(?!${NEVER} )(.+?) only ${CONSENT}(?: or ${CONSENT})?`, onlyIfAsked),
  form(
    `(?:ask(?: me| the user)?(?: for ${LEAVE})?|(?:get|wait for) ${LEAVE}|(?:check|confirm) with (?:me|the user))(?: first)? before (?:you )?(.+)`,
    onlyIfAsked,
  ),
];
