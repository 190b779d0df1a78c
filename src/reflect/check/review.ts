/** A proposed check only watches, so all that code asks is that it is a check, and can stop a call. */

import { z } from 'zod';
import type { Verdict } from '../../core/api/model.ts';
import type { Check } from '../../core/check.ts';
import { meaningOf } from '../../core/check-meaning.ts';
import { parseCheck } from '../../core/check-notation.ts';
import { uniqueBy } from '../../core/collections.ts';
import { messageOf } from '../../core/errors.ts';
import type { Lesson } from '../../core/lesson.ts';
import { flawIn } from '../../guard/example.ts';
import { wordingOf } from '../../memory/dismissals.ts';
import type { Ruling } from '../ruling.ts';

export const Checks = z.strictObject({
  checks: z.array(z.strictObject({ id: z.number(), check: z.string() })),
});
export type Checks = z.infer<typeof Checks>;

function read(notation: string): { check: Check } | { refusal: string } {
  try {
    const check = parseCheck(notation);
    const refusal = flawIn(check);
    return refusal ? { refusal } : { check };
  } catch (error) {
    return { refusal: messageOf(error) };
  }
}

/** `rules` are those that it was asked about, that read as they did then, and that still want a check. */
export function reviewChecks({ checks }: Checks, rules: Lesson[]): Ruling[] {
  return uniqueBy(checks, ({ id }) => id).map(({ id, check: proposed }): Ruling => {
    const rule = rules.find((each) => each.id === id);
    const verdict = (outcome: Verdict['outcome'], reason: string): Verdict => ({
      kind: 'semantic',
      op: 'UPDATE',
      proposed,
      outcome,
      reason,
      lesson: rule?.id ?? null,
      text: rule?.text ?? null,
      quote: null,
    });
    if (!rule) return { verdict: verdict('dropped', `#${id} is no rule that waits for a check`) };
    const result = read(proposed);
    if ('refusal' in result) return { verdict: verdict('dropped', result.refusal) };
    return {
      verdict: verdict('updated', `its check only watches for ${meaningOf(result.check)}`),
      action: { type: 'proposal', lesson: id, check: result.check, wording: wordingOf(rule.text) },
    };
  });
}
