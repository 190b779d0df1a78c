import { expect, it } from 'vitest';
import { decisionsIn } from '../../src/detect/decisions.ts';
import { consolidateDecisions } from '../../src/memory/decisions.ts';
import { story } from '../support/transcript.js';

const answered = (question, answer, options, day = 1) =>
  decisionsIn(story({ day }).says('Add a job queue').answers(question, answer, options).session());
const planned = (plan, { day = 1, ...outcome } = {}) =>
  decisionsIn(story({ day }).says('Plan it').uses('ExitPlanMode', { plan }, outcome).session());

it('keeps a design choice with its date, its reason and what was passed over', () => {
  const options = ['A: Postgres (Recommended)', 'B: Redis'];
  expect(answered('Jobs must survive a restart. Where should the queue live?', options[0], options)).toMatchObject([
    {
      origin: 'observed',
      text: 'Decided on 2026-03-01: "Where should the queue live?" The user chose: Postgres.',
      detail: { rationale: 'Jobs must survive a restart.', alternatives: ['Redis'] },
    },
  ]);
});

it.each([
  ['What should we do next?', 'Write tests'],
  ['Which commit message do you prefer?', 'feat: queue'],
  ['The push failed. How should we proceed?', 'Retry'],
  ['Should the queue retry failed jobs?', 'Yes'],
  ['Which queue library should we use?', 'Decide later'],
  ['How thorough should the rename be?', 'Public names only'],
  ['How should we tidy the changelog?', 'Merge the entries'],
  ['Where should the fix for #12 land?', 'On the release branch'],
  ['Which format should the trial run use?', 'Verbose output'],
  ['Which approach do you prefer for the sidebar?', 'The second'],
])('keeps nothing of "%s" answered with "%s"', (question, answer) => {
  expect(answered(question, answer, [answer, 'Other'])).toEqual([]);
});

it('keeps nothing of a question that was answered with a question', () => {
  expect(answered('Which queue library should we use?', 'which is smaller?', ['bull', 'bee'])).toEqual([]);
});

it('keeps an approved plan that changes course, and no other', () => {
  const plan = '# Plan: Replace polling with webhooks\n\n## Context\n\nPolling hits the rate limit.';
  expect(planned(plan)).toMatchObject([
    {
      text: 'Decided on 2026-03-01: the user approved the plan "Replace polling with webhooks".',
      detail: { rationale: 'Polling hits the rate limit.' },
    },
  ]);
  expect(planned(plan, { rejected: true })).toEqual([]);
  expect(planned('# Fix the crash on an empty cart')).toEqual([]);
  expect(planned('# Remove unused imports')).toEqual([]);
});

it('lets a later answer to a reworded question stand, and keeps other subjects apart', () => {
  const options = ['Postgres', 'Redis'];
  const drafts = consolidateDecisions(
    [
      ...answered('Which queue backend should we use?', 'Postgres', options, 1),
      ...answered('Which cache backend should we use for sessions?', 'Redis', ['Redis', 'Memcached'], 2),
      ...answered('Which queue backend do you prefer for this project?', 'Redis', options, 3),
    ],
    [],
  );
  expect(drafts.map(({ findings }) => findings.length)).toEqual([2, 1]);
  expect(drafts[0]).toMatchObject({ rank: 0, text: expect.stringMatching(/03-03.*chose: Redis/) });
});

it('lets a plan take back an earlier one', () => {
  const findings = [
    ...planned('# Switch order ids to UUIDs'),
    ...planned('# Move ids from UUIDs to integers', { day: 2 }),
  ];
  expect(consolidateDecisions(findings, [])).toMatchObject([{ text: expect.stringContaining('to integers') }]);
});
