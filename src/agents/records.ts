// What reading any agent's transcript starts from.
import { z } from 'zod';

/** Another program owns the format and keeps changing it, so a field of an unexpected type counts as absent. */
export const lenient = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);

export const text = lenient(z.string());
export const flag = lenient(z.boolean());
export const count = z.number().catch(0);

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A tool's arguments, which may be anything. */
export const Fields = z.custom<Record<string, unknown>>(isObject).catch({});

/** Throws, with the reason, when the line is broken. */
export function objectIn(line: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch {
    // The parser's own message quotes the line, which may hold a secret.
    throw new Error('it is not valid JSON');
  }
  if (!isObject(value)) throw new Error('it is not a JSON object');
  return value;
}

export function isoTime(timestamp: string | undefined): string | undefined {
  if (timestamp === undefined || /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/.test(timestamp)) return timestamp;
  const time = new Date(timestamp);
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}
