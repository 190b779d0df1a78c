import type { z } from 'zod';
import { didYouMean } from './nearest.ts';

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
