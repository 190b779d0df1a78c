import type { z } from 'zod';
import { didYouMean } from './nearest.ts';
import { clip } from './text.ts';

const MAX_QUOTED_CHARS = 40;

function wordingOf(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'It is missing';
  if (issue.code === 'invalid_value' && typeof issue.input === 'string') {
    const [typed, known] = [clip(issue.input, MAX_QUOTED_CHARS), issue.values.map(String)];
    return `"${typed}" is unknown.${didYouMean(typed, known)} It can be: ${known.join(', ')}`;
  }
  if (issue.code === 'invalid_type' && issue.expected === 'number') return 'It must be a number';
  if (issue.code === 'invalid_type' && issue.expected === 'int') return 'It must be a whole number';
  if (issue.code === 'too_small' && issue.origin === 'number' && issue.inclusive)
    return `It must be at least ${issue.minimum}`;
  if (issue.code === 'too_big' && issue.origin === 'number' && issue.inclusive)
    return `It must be at most ${issue.maximum}`;
  return undefined;
}

/** For `safeParse` of what a person typed. zod's own messages leave out the mistake, and speak of NaN and undefined. */
export const IN_PLAIN_WORDS = { error: wordingOf };

/** One line that names each wrong field, and for an unknown one the nearest of `knownNames`. */
export function describeInvalid(error: z.ZodError, knownNames: readonly string[] = []): string {
  return error.issues
    .slice(0, 3)
    .flatMap((issue) => {
      if (issue.code !== 'unrecognized_keys') {
        return `${issue.path.length > 0 ? `"${issue.path.join('.')}": ` : ''}${issue.message}.`;
      }
      const names = issue.keys.map((key) => [...issue.path, key].join('.'));
      return names.map((name) => `"${name}" is unknown.${didYouMean(name, knownNames)}`);
    })
    .join(' ');
}
