// A sample of the told lines for a reader to judge, and the tally of that reader's verdicts.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { sumOf, unique } from '../../src/core/collections.ts';
import { linesOf, recordOf, transcriptsIn } from './history.js';
import { sceneOf } from './scenes.js';
import { bare, isTagged, lessonFinder, linesIn } from './told.js';

const DRAWS = 15;
const VERDICTS = ['good', 'empty', 'false'];

/** The same in every run, so that verdicts carry over. */
const keyOf = (history, line) => createHash('sha1').update(`${history} ${line}`).digest('hex').slice(0, 8);

function tellingsIn(sessions) {
  const tellings = new Map();
  for (const { said, startedAt } of sessions) {
    const lines = linesIn(said).filter(isTagged);
    for (const [line, tagged] of new Map(lines.map((each) => [bare(each), each]))) {
      const { toldIn = 0, firstTold = startedAt } = tellings.get(line) ?? {};
      tellings.set(line, { line, tagged, toldIn: toldIn + 1, firstTold, lastTold: startedAt });
    }
  }
  return [...tellings.values()];
}

/** Draws at even steps through all tellings, so a line's `draws` grow with the sessions that were told it. */
export function dossierOf({ name, projects, format }, sessions, lessons) {
  const tellings = tellingsIn(sessions)
    .map((telling) => ({ key: keyOf(name, telling.line), history: name, ...telling }))
    .sort((a, b) => a.key.localeCompare(b.key));
  const stride = sumOf(tellings, ({ toldIn }) => toldIn) / DRAWS;
  const lessonOf = lessonFinder(lessons);
  const files = transcriptsIn(projects).map((file) => [file, recordOf(linesOf(join(projects, file))[0] ?? '')]);
  const stepsOf = (session) =>
    files
      .filter(([file, first]) => format.isOfSession(session, file, first))
      .map(([file]) => format.stepsIn(linesOf(join(projects, file)).map(recordOf)));

  let passed = 0;
  return tellings.flatMap(({ tagged, ...telling }) => {
    const draws = Math.round((passed + telling.toldIn) / stride) - Math.round(passed / stride);
    passed += telling.toldIn;
    if (draws === 0) return [];
    const evidence = lessonOf(tagged)?.evidence ?? [];
    const shown = unique([...evidence.slice(0, 1), ...evidence.slice(-1)]);
    return { ...telling, draws, scenes: shown.map((each) => sceneOf(stepsOf(each.session), each)) };
  });
}

/** The percentage of draws that got each verdict. */
export function tally(dossier, verdicts) {
  const verdictOn = ({ key }) => verdicts[key]?.verdict;
  const unjudged = dossier.filter((entry) => !VERDICTS.includes(verdictOn(entry))).map(({ key }) => key);
  if (unjudged.length > 0)
    throw new Error(`${unjudged.length} of ${dossier.length} lines have no verdict: ${unjudged.join(' ')}`);
  const drawsOf = (verdict) => sumOf(dossier, (entry) => (verdictOn(entry) === verdict ? entry.draws : 0));
  const draws = sumOf(VERDICTS, drawsOf);
  const shares = VERDICTS.map((verdict) => [verdict, Math.round((100 * drawsOf(verdict)) / draws)]);
  return { lines: dossier.length, draws, ...Object.fromEntries(shares) };
}
