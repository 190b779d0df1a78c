import { titleOf } from '../../core/agents.ts';
import type { Offer } from '../../core/api/teams.ts';
import { Problem } from '../../core/errors.ts';
import { countOf } from '../../core/text.ts';
import { confirm, type Invocation, report } from '../command.ts';
import { sync } from '../sync.ts';
import { bold, cyan, print, wrap, yellow } from '../terminal.ts';
import { backtestLines } from '../views/guard.ts';

const CHANGES = { add: 'New', change: 'Changed', remove: 'Removed' };

function offerLines({ id, change, kind, text, agent, contradicts, guard }: Offer): string[] {
  const only = agent ? `, for ${titleOf(agent)} only` : '';
  const lead = `${cyan(id)}  ${CHANGES[change]} ${kind === 'gotcha' ? 'pitfall' : 'rule'}${only}: `;
  return [
    wrap(lead, text, bold),
    ...contradicts.map((rule) => wrap(`${yellow('!')} `, `It contradicts your #${rule.id}: ${rule.text}`)),
    ...(guard ? backtestLines(guard.backtest, guard.mode) : ['']),
  ];
}

export async function run(invocation: Invocation): Promise<void> {
  const { api, args, options, place } = invocation;
  const [action, ...ids] = args;
  if (action !== undefined && action !== 'accept' && action !== 'decline')
    throw new Problem('bad_action', `"${action}" is neither accept nor decline.`, 400);
  const { daemon } = await sync(invocation);
  const team = await api('GET /v1/team', place);
  const unknown = ids.find((id) => !team.offers.some((offer) => offer.id === id));
  if (unknown) throw new Problem('no_such_offer', `There is no offer "${unknown}". \`saidonce team\` lists them.`, 404);

  const offers = team.offers.filter(({ id }) => ids.length === 0 || ids.includes(id));
  const mistakes = team.mistakes.map((mistake) => wrap(`${yellow('!')} `, `${team.file}: ${mistake}`));
  if (!options.json) print(...offers.flatMap(offerLines), ...mistakes);
  if (!action || offers.length === 0) {
    const idle = team.exists
      ? `${team.file} offers nothing new${mistakes.length > 0 ? ' in the lines that can be read' : ''}.`
      : `There is no ${team.file}. \`saidonce export --team\` writes one.`;
    const waiting =
      'None of this applies until you run `saidonce team accept`, for all or with their ids. `decline` refuses.';
    return report(invocation, team, () => [offers.length > 0 ? waiting : idle]);
  }

  const changes = countOf(offers.length, 'change');
  if (action === 'accept' && !(await confirm(invocation, `Accept ${changes}?`))) return print('Nothing was changed.');
  const outcome = await api('POST /v1/team', { ...place, [action]: offers.map(({ id }) => id) });
  const isEnforced = outcome.accepted.some(
    ({ guard, status }) => status === 'active' && guard && guard.mode !== 'watch',
  );
  report(invocation, outcome, ({ accepted }) => [
    action === 'accept'
      ? `Accepted ${changes}: ${accepted.map(({ id }) => `#${id}`).join(', ')}.`
      : `Declined ${changes}. A line is offered again only if it changes.`,
    ...(isEnforced && !daemon
      ? ['Guards are off while the daemon is down, as it is now: see `saidonce install`.']
      : []),
  ]);
}
