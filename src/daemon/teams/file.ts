// The team file: one lesson a line, as JSON.

import { join } from 'node:path';
import { z } from 'zod';
import { AGENT_NAMES, type AgentName } from '../../core/agents.ts';
import { type Guard, Mode } from '../../core/check.ts';
import { notationOf, parseCheck } from '../../core/check-notation.ts';
import { mapStrings } from '../../core/collections.ts';
import { messageOf, Problem } from '../../core/errors.ts';
import { hashOf } from '../../core/hash.ts';
import { describeInvalid, IN_PLAIN_WORDS } from '../../core/invalid.ts';
import { redact } from '../../core/redact.ts';
import { clip, oneLine } from '../../core/text.ts';
import { flawIn } from '../../guard/example.ts';
import { statOf } from '../../home/files.ts';
import { refuseConflict } from '../../render/block.ts';
import { readUserFile, resolveLinks, type UserFile } from '../files/disk.ts';
import { lessonText } from '../lessons/edit.ts';

export const TEAM_FILE = '.saidonce/team.jsonl';
const MAX_BYTES = 256 * 1024;
const MAX_MISTAKE_CHARS = 240;

/** A lesson as a team shares it. */
export interface TeamEntry {
  kind: 'semantic' | 'gotcha';
  text: string;
  guard?: Pick<Guard, 'mode' | 'check'>;
  /** For a pitfall: the signature of the failure that it answers. */
  answers?: string;
  /** The only agent that it holds for. */
  agent?: AgentName;
}

/** Other fields are passed over, so that a later version can add some. */
const Written = z
  .object({
    rule: z.string().optional(),
    check: z.string().optional(),
    mode: Mode.optional(),
    pitfall: z.string().optional(),
    answers: z.string().optional(),
    agent: z.enum(AGENT_NAMES).optional(),
  })
  .refine(({ rule, pitfall }) => (rule === undefined) !== (pitfall === undefined), 'Give either `rule` or `pitfall`')
  .refine(({ check, rule }) => !check || rule, 'Only a `rule` can have a `check`')
  .refine(({ check, mode }) => !mode || check, 'A `mode` needs a `check`');

export function lineOf({ kind, text, guard, answers, agent }: TeamEntry): string {
  if (kind === 'gotcha') return JSON.stringify({ pitfall: text, answers, agent });
  return JSON.stringify({ rule: text, check: guard && notationOf(guard.check), mode: guard?.mode, agent });
}

/** The same for every version of one lesson's line. */
export const keyOf = ({ kind, text }: Pick<TeamEntry, 'text'> & { kind: string }): string => hashOf(`${kind} ${text}`);
export const versionOf = (entry: TeamEntry): string => hashOf(lineOf(entry));

function entryIn(line: string): TeamEntry {
  const { data, error } = Written.safeParse(JSON.parse(line), IN_PLAIN_WORDS);
  if (error) throw new Error(describeInvalid(error));
  const { rule, check, mode = 'watch', pitfall = '', answers, agent } = data;
  if (rule === undefined)
    return { kind: 'gotcha', text: lessonText(pitfall), answers: answers && redact(answers), agent };
  if (check && redact(check) !== check) throw new Error('Its check seems to hold a secret.');
  const guard = check ? { mode, check: mapStrings(parseCheck(check), oneLine) } : undefined;
  const flaw = guard && flawIn(guard.check);
  if (flaw) throw new Error(`Its check is refused, because ${flaw}.`);
  return { kind: 'semantic', text: lessonText(rule), guard, agent };
}

export interface TeamFile extends UserFile {
  lines: { text: string; entry?: TeamEntry }[];
  /** By key. Where a merge kept two versions of one, the last counts. */
  entries: Map<string, TeamEntry>;
  mistakes: string[];
}

export function readTeamFile(root: string): TeamFile {
  const path = join(resolveLinks(root), TEAM_FILE);
  // A cloned repository can link it to anything.
  if (resolveLinks(path) !== path)
    throw new Problem('bad_link', `${path} lies behind a link, which is not followed.`, 409);
  if ((statOf(path)?.size ?? 0) > MAX_BYTES)
    throw new Problem('too_large', `${path} is over ${MAX_BYTES / 1024} KB, which is too much for a team file.`, 409);
  const file = readUserFile(path);
  refuseConflict(file);
  const mistakes: string[] = [];
  const texts = file.text === '' ? [] : file.text.replace(/\r?\n$/, '').split(/\r?\n/);
  const lines = texts.map((text, index): TeamFile['lines'][number] => {
    try {
      return text.trim() ? { text, entry: entryIn(text.trim()) } : { text };
    } catch (error) {
      const cause = error instanceof SyntaxError ? 'It is not valid JSON.' : oneLine(messageOf(error));
      mistakes.push(`Line ${index + 1}: ${clip(cause, MAX_MISTAKE_CHARS)}`);
      return { text };
    }
  });
  const entries = new Map(lines.flatMap(({ entry }) => (entry ? [[keyOf(entry), entry] as const] : [])));
  return { ...file, lines, entries, mistakes };
}
