// Beats that several tests' stories share.
import { story } from './transcript.js';

/** A session in which a flag is guessed wrongly, and the right one then works. */
export const wrongFlag = (options) =>
  story(options)
    .says('Show what the export writes')
    .runs('./shopctl export --csv', { fails: 'Error: unknown flag: --csv' })
    .runs('./shopctl export --table', { prints: 'id total' });

export const states = (rule, options) => story(options).says(rule).replies('Understood.');

/** A session that teaches nothing. */
export const uneventful = (options) => story(options).says('What is in this folder?').runs('ls', { prints: 'src' });

/** Lessons as they must be whatever order their evidence came in, which is all but their ids. */
export function withoutIds(lessons) {
  const textOf = (id) => lessons.find((lesson) => lesson.id === Number(id)).text;
  return lessons
    .map(({ links, conflicts, history, ...lesson }) => ({
      ...lesson,
      id: undefined,
      aliases: undefined,
      links: links.map(textOf),
      conflicts: conflicts.map(textOf),
      history: history.map((change) => ({
        ...change,
        reason: change.reason.replace(/#(\d+)/, (_, id) => textOf(id)),
      })),
    }))
    .sort((a, b) => `${a.project} ${a.text} ${a.firstSeen}`.localeCompare(`${b.project} ${b.text} ${b.firstSeen}`));
}

/** A busy invented history: two projects, every kind of lesson, a reversal, a fork, and several scripts' worth of text. */
export function busyHistory(folder = '/work/shop') {
  const blog = `${folder} 我的 blog`;
  const original = wrongFlag({ folder, day: 2 }).says('Always use tabs in this repo.');
  const fork = story({ folder, day: 3 });
  fork.records.push(...original.records.map((record) => ({ ...record, sessionId: fork.id })));
  fork.says('Never commit to main.');
  const checks = (told) =>
    told
      .edits('src/cart.ts')
      .runs('pnpm run lint')
      .runs('pnpm run build')
      .runs('pnpm test')
      .runs('git commit -am "Cart"');
  return [
    original,
    fork,
    wrongFlag({ folder, day: 5 }).answers('Which database should the shop use?', 'SQLite', ['SQLite', 'Postgres']),
    states('Never use tabs in this repo.', { folder, day: 8 }),
    story({ folder, day: 9 })
      .says('Fix the totals')
      .runs('pnpm test', { fails: 'FAIL src/total.test.ts > adds tax\nAssertionError: expected 10 to be 12' })
      .record({
        type: 'queue-operation',
        uuid: undefined,
        operation: 'enqueue',
        content: 'remember: totals include tax',
      })
      .edits('src/total.ts', 'net', 'net + tax')
      .runs('pnpm test', { prints: 'Tests 4 passed' })
      .says('remember: totals include tax'),
    ...[10, 11, 12].map((day) => checks(story({ folder, day }).says('Go on with the cart'))),
    states('remember: 記事は必ず日本語で書く 🌸', { day: 4, folder: blog }),
    wrongFlag({ day: 6, folder: `${blog}/.claude/worktrees/draft`, entrypoint: 'sdk-cli' }),
    uneventful({ folder, day: 70 }),
  ];
}
