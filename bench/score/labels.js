import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';

const Pattern = z.string().transform((source) => new RegExp(source, 'i'));
const Ids = z.array(z.string());

const Labels = z.object({
  standing: z.array(z.object({ rule: z.string(), explicit: z.boolean(), messages: Ids })).default([]),
  maybe: Ids.default([]),
  pitfalls: z
    .array(z.object({ name: z.string(), mention: z.array(Pattern), remedy: Pattern.nullish(), calls: Ids }))
    .default([]),
});

/** Reads a file that a person or a model wrote, and names it if it is wrong. */
export function readJson(path, schema = z.unknown()) {
  try {
    return schema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch (error) {
    throw new Error(`${path}: ${error instanceof z.ZodError ? z.prettifyError(error) : error.message}`);
  }
}

/** Undefined for a history that has none. */
export function labelsOf(name, folder) {
  if (folder === undefined) return undefined;
  if (!existsSync(folder)) throw new Error(`There is no folder ${folder}.`);
  const path = join(folder, `${name}.json`);
  return existsSync(path) ? readJson(path, Labels) : undefined;
}
