import { groupBy } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';

const isGuess = ({ heard, origin, detail, evidence }: Finding): boolean =>
  !heard && origin === 'user' && detail.kind === 'semantic' && evidence.session !== null;

/**
 * A rule that a model heard takes the id of what the keywords had made of the same words, and so takes its place.
 * Where the keywords found the same rule in another message, it follows the new wording, and the lesson stays one.
 */
export function withHeardWordings(findings: Finding[]): Finding[] {
  const heard = new Map(findings.flatMap((finding) => (finding.heard ? [[finding.id, finding]] : [])));
  if (heard.size === 0) return findings;
  const guesses = findings.filter(isGuess);
  const guessed = new Set(guesses.map(({ id }) => id));
  // After an upgrade the keywords may give the same sentence another id.
  const unguessed = [...heard.values()].filter(({ id, origin }) => origin === 'user' && !guessed.has(id));
  const adrift = groupBy(unguessed, ({ events }) => events[0]);
  const successorOf = ({ id, events, evidence, trusted }: Finding): Finding | undefined =>
    heard.get(id) ?? adrift.get(events[0])?.find((each) => trusted && evidence.quote.includes(each.evidence.quote));

  const wordings = new Map(
    guesses.flatMap((guess) => {
      const successor = successorOf(guess);
      return successor?.trusted ? [[guess.key, { text: successor.text, key: successor.key }]] : [];
    }),
  );
  return findings.flatMap((finding) => {
    if (heard.has(finding.id)) return heard.get(finding.id) === finding ? finding : [];
    return isGuess(finding) && wordings.has(finding.key) ? { ...finding, ...wordings.get(finding.key) } : finding;
  });
}
