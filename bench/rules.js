// How many labelled rules get a check, with no model and with one, and what each check forbids.
// Usage: node --import ./test/support/typescript.js bench/rules.js RULES.json [--work FOLDER] [--checks FILE]
//   RULES.json  [{repo, text, checkable}]
//   --work      Writes the product's requests there as N-ID.request.txt. A second run posts each N-ID.reply.json.
//   --checks    Writes each rule that got a check, with the check in plain words, for a judge.

import { execFileSync } from 'node:child_process';
import { mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { LAYOUTS } from '../src/agents/layout.ts';
import { apiOver } from '../src/cli/api.ts';
import { groupBy } from '../src/core/collections.ts';
import { hashOf } from '../src/core/hash.ts';
import { createHome, homeFrom } from '../src/home/paths.ts';
import { embedApp } from '../src/server/embedded.ts';
import { readJson } from './score/labels.js';
import { exchangeWork } from './score/work.js';

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { work: { type: 'string' }, checks: { type: 'string' } },
});

/** Makes a project of each repository, in which each rule stands in a file of its own for `audit` to read. */
function projectsOf(rules, root) {
  return [...groupBy(rules, ({ repo }) => repo)].map(([repo, own]) => {
    const cwd = join(root, repo.replace(/\W/g, '-'));
    mkdirSync(join(cwd, LAYOUTS.claude.rules), { recursive: true });
    execFileSync('git', ['init', '--quiet', cwd]);
    const filed = own.map((rule, index) => ({ ...rule, source: join(cwd, LAYOUTS.claude.rules, `${index}.md`) }));
    for (const { source, text } of filed) writeFileSync(source, `${text}\n`);
    return { cwd, rules: filed };
  });
}

async function audited(api, projects) {
  const results = [];
  for (const { cwd, rules } of projects) {
    const { checked, unchecked } = await api('POST /v1/audit', { cwd });
    for (const rule of rules) {
      const isOwn = ({ source }) => source === rule.source;
      results.push({ ...rule, guards: checked.filter(isOwn), isListed: [...checked, ...unchecked].some(isOwn) });
    }
  }
  return results;
}

/** `exchangeWork` names a route by its whole address. */
function callOver(api) {
  return (route, body) => {
    const [, id] = /^POST .*\/(.+)$/.exec(route) ?? [];
    return id ? api('POST /v1/model/requests/:id', { id, ...body }) : api('GET /v1/model/requests', { limit: 1000 });
  };
}

function printTotals(name, rules) {
  const share = (counts) => {
    const { length } = rules.filter(counts);
    return `${length} (${Math.round((100 * length) / rules.length)}%)`;
  };
  const compiled = share(({ guards }) => guards.some(({ author }) => author === 'compiler'));
  const checked = share(({ guards }) => guards.length > 0);
  const listed = share(({ isListed }) => isListed);
  console.log(`${rules.length} ${name}: ${listed} read as rules, ${compiled} compile, ${checked} have a check`);
}

// The ids in a request follow from the rules' paths, which must be the same in the run that posts the reply.
const root = join(realpathSync(tmpdir()), `saidonce-rules-${hashOf(resolve(positionals[0]))}`);
mkdirSync(root);
const home = homeFrom({ HOME: root });
createHome(home);
const app = embedApp(home);
try {
  const api = apiOver((request) => app.ask(request));
  const projects = projectsOf(readJson(positionals[0]), root);
  await audited(api, projects);
  if (values.work) console.log(await exchangeWork(callOver(api), values.work, ['check']));

  const rules = await audited(api, projects);
  for (const [name, group] of groupBy(rules, ({ checkable }) => (checkable ? 'checkable' : 'others')))
    printTotals(name, group);

  const checks = rules.flatMap(({ repo, text, guards }) =>
    guards.map(({ author, notation, meaning, example }) => ({
      repo,
      text,
      author,
      notation,
      forbids: meaning,
      example,
    })),
  );
  if (values.checks) writeFileSync(values.checks, `${JSON.stringify(checks, null, 1)}\n`);
} finally {
  await app.close();
  rmSync(root, { recursive: true });
}
