// Holds `forget` to its own listing.
import { expect } from 'vitest';

/** Adds a change, and the commands that check it, to a story. */
export const checks = (told, ...commands) =>
  commands.reduce((sofar, command) => sofar.runs(command), told.edits('src/cart.ts'));

const IN_USE = ['active', 'dormant'];
const OPEN = [...IN_USE, 'candidate'];
const isEnforced = ({ guard, status } = {}) => IN_USE.includes(status) && guard !== undefined && guard.mode !== 'watch';

/** All of a lesson but the figures that follow from every session. */
function essence({ id, text, status, pinned, scope, guard, evidence, detail }) {
  return { id, text, status, pinned, scope, guard, evidence, explanation: detail.explanation };
}

/** Forgets `target` in a world, and fails unless that takes and changes exactly what was listed. Returns the listing. */
export async function forgetExactly(w, target) {
  const { sessions } = await w.sync();
  const before = await w.lessons();
  const listing = await w.api('POST /v1/forget/preview', target);
  expect(await w.lessons(), 'a preview changes nothing').toEqual(before);

  await w.api('POST /v1/forget', { ...target, digest: listing.digest });
  const after = await w.lessons();
  const [taken, changed] = [listing.lessons, listing.others].map((items) => items.map(({ id }) => id));
  const now = (id) => after.find((lesson) => lesson.id === id || lesson.aliases.includes(id));
  const idsOf = (lessons) => lessons.map(({ id }) => id);

  expect(idsOf(before.filter(({ id }) => !now(id))), 'the lessons that went').toEqual(taken);
  expect(
    after.filter(({ id }) => !idsOf(before).includes(id)),
    'the lessons that appeared',
  ).toEqual([]);
  const unlisted = before.filter(({ id }) => !taken.includes(id) && !changed.includes(id));
  expect(
    unlisted.map(({ id }) => essence(now(id))),
    'the lessons that were not listed',
  ).toEqual(unlisted.map(essence));
  for (const statuses of [IN_USE, OPEN]) {
    const returned = before.filter(
      ({ id, status }) => !statuses.includes(status) && statuses.includes(now(id)?.status),
    );
    expect(returned, 'the lessons that came back').toEqual([]);
  }
  expect(
    idsOf([...listing.lessons, ...listing.others].filter(({ endsGuard }) => endsGuard)).sort(),
    'the guards that ended',
  ).toEqual(idsOf(before.filter((lesson) => isEnforced(lesson) && !isEnforced(now(lesson.id)))).sort());
  expect(JSON.stringify(after)).not.toContain('[forgotten]');

  await w.api('POST /v1/refold', {});
  expect((await w.sync()).sessions, 'the sessions that are left').toBe(sessions - listing.sessions.length);
  expect((await w.lessons()).map(essence), 'the lessons once derived again').toEqual(after.map(essence));
  return listing;
}
