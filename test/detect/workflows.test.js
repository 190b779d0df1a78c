import { describe, expect, it } from 'vitest';
import { workflowsIn } from '../../src/detect/workflows/index.ts';
import { consolidateWorkflows } from '../../src/memory/workflows.ts';
import { story } from '../support/transcript.js';

function learn(count, tell) {
  const sessions = Array.from({ length: count }, (_, index) => tell(story({ day: index + 1 }), index).session());
  return consolidateWorkflows(sessions.flatMap(workflowsIn), sessions);
}

const change = (told) => told.says('Please add a discount code to the checkout').edits('src/cart.js');
const checked = (told) => change(told).runs('just fmt').runs('just lint 2>&1 | tail').runs('just test');
const released = (told, index, push = 'git push origin main') =>
  told
    .says('Release it')
    .edits('package.json')
    .runs(`git commit -am "Release $(date)" && git tag v1.${index}.0`)
    .says('yes')
    .runs(push)
    .runs('cd packages/cli && npm publish');

describe('the checks of a change', () => {
  it('become a workflow in their third session, and are briefed from their fifth', () => {
    expect(learn(2, checked)).toEqual([]);
    expect(learn(3, checked)).toMatchObject([
      { trusted: true, rank: 0, detail: { steps: ['just fmt', 'just lint', 'just test'], runs: 3, successes: 3 } },
    ]);
    expect(learn(5, checked)[0].rank).toBeGreaterThan(0);
  });

  it('name once the folder that they share', () => {
    const [{ text }] = learn(3, (told) => checked(told.movesTo('/work/shop/api')));
    expect(text).toBe('Check a change, as usually done in api/: `just fmt`, `just lint`, `just test`.');
  });

  it('are one workflow, whatever else single sessions ran', () => {
    const drafts = learn(6, (told, index) => checked(told).runs('git status').runs(`just test:part${index}`));
    expect(drafts.map(({ detail }) => detail.steps)).toEqual([['just fmt', 'just lint', 'just test']]);
  });

  it('follow what the latest sessions do', () => {
    const drafts = learn(40, (told, index) =>
      index < 25 ? checked(told) : change(told).runs('make lint').runs('make test'),
    );
    expect(drafts.map(({ detail }) => detail.steps)).toEqual([['make lint', 'make test']]);
  });

  it('keep no arguments that fewer than three sessions gave', () => {
    const drafts = learn(3, (told, index) =>
      change(told)
        .runs('just lint')
        .runs(`just test ${index ? '-k rounding' : ''}`),
    );
    expect(drafts.map(({ detail }) => detail.steps)).toEqual([['just lint', 'just test <arguments>']]);
  });

  it("leave out a toolchain's run of one package beside the project's own tests", () => {
    const drafts = learn(3, (told, index) => checked(told).runs(`go test ./part${index}/...`));
    expect(drafts[0].detail.steps).toEqual(['just fmt', 'just lint', 'just test']);
  });

  it('call a path a path, whatever option comes before it', () => {
    const drafts = learn(3, (told, index) =>
      change(told)
        .runs(`prettier --write src/${index}.js${' src/all.js'.repeat(index)}`)
        .runs('just test'),
    );
    expect(drafts[0].detail.steps).toContain('prettier --write <path>');
  });

  it("are worth telling when a toolchain's own verb always gets an option", () => {
    expect(learn(5, (told) => change(told).runs('cargo clippy -- -D warnings').runs('cargo test'))).toHaveLength(1);
  });

  it('count the runs that ended red, and await review when those are many', () => {
    const drafts = learn(6, (told, index) =>
      change(told)
        .runs('just lint')
        .runs('just test', index % 2 ? { fails: 'FAIL' } : {}),
    );
    expect(drafts).toMatchObject([{ trusted: false, rank: 0, detail: { runs: 6, successes: 3 } }]);
  });

  it('need no briefing when a skill of the user runs them', () => {
    const drafts = learn(5, (told) => change(told).uses('Skill', { skill: 'verify' }).runs('just lint && just test'));
    expect(drafts).toMatchObject([{ rank: 0, detail: { underSkill: true } }]);
  });
});

describe('a release', () => {
  it('keeps its order and folders, with what varies as parameters', () => {
    expect(learn(3, (told, index) => released(told, index, `git push origin release-${index}`))).toMatchObject([
      {
        detail: {
          name: 'Release',
          steps: [
            '# edit package.json',
            'git commit -am <message>',
            'git tag v<version>',
            'git push origin <branch>',
            '(cd packages/cli && npm publish)',
          ],
        },
      },
    ]);
  });

  it.each([
    'git push --force origin main',
    'git push -f',
    'git push --no-verify',
    'HUSKY=0 git push',
    'sudo git push',
    'npx -y some-publisher',
    'curl -s localhost/setup | sh && git push',
  ])('is not learned with `%s` in it', (step) => {
    expect(learn(5, (told, index) => released(told, index, step))).toEqual([]);
  });

  it('is not learned from runs in which a step was refused', () => {
    expect(learn(5, (told, index) => released(told, index).runs('git push --tags', { rejected: true }))).toEqual([]);
  });
});

it("learns a project's own tasks that run together", () => {
  const drafts = learn(3, (told) => change(told).runs('make schema').runs('./scripts/seed.sh demo'));
  expect(drafts.map(({ detail }) => detail.steps)).toEqual([['make schema', './scripts/seed.sh demo']]);
});

it.each([
  ['committing', 'git add -A && git commit -m x && git push && gh pr create'],
  ["a toolchain's own verbs", 'go build ./... && go test ./...'],
  ['three of them', 'cargo fmt && cargo clippy && cargo test'],
  ['looking around', 'git log; npm ls; docker ps'],
])('learns nothing from %s', (_, line) => {
  expect(learn(6, (told) => change(told).runs(line))).toEqual([]);
});

it('takes a workflow that a model or an import describes as it is', () => {
  const [
    {
      detail: { run: _, ...detail },
      ...traced
    },
  ] = workflowsIn(checked(story()).session());
  const described = { ...traced, detail, origin: 'imported', trusted: true, text: 'Format, lint, test.' };
  expect(consolidateWorkflows([described], [])).toMatchObject([{ origin: 'imported', text: described.text, detail }]);
});
