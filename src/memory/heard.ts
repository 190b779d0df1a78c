import type { Finding } from '../core/finding.ts';

/**
 * A rule that a model heard takes the id of what the keywords had made of the same words, and so takes its place.
 * Where the keywords found the same rule in another message, it follows the new wording, and the lesson stays one.
 */
export function withHeardWordings(findings: Finding[]): Finding[] {
  const heard = new Map(findings.flatMap((finding) => (finding.heard ? [[finding.id, finding]] : [])));
  if (heard.size === 0) return findings;
  const isGuess = ({ heard: isHeard, detail, evidence }: Finding): boolean =>
    !isHeard && detail.kind === 'semantic' && evidence.session !== null;
  const wordings = new Map(
    findings.flatMap((finding) => {
      const successor = isGuess(finding) && heard.get(finding.id);
      return successor ? [[finding.key, { text: successor.text, key: successor.key }]] : [];
    }),
  );
  return findings.flatMap((finding) => {
    if (heard.has(finding.id)) return heard.get(finding.id) === finding ? finding : [];
    return isGuess(finding) && wordings.has(finding.key) ? { ...finding, ...wordings.get(finding.key) } : finding;
  });
}
