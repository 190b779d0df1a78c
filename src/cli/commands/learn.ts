import { LAYOUTS } from '../../agents/layout.ts';
import { agentsOf, agentsText, foldersText } from '../../core/agent-words.ts';
import type { DaemonStatus } from '../../core/api/daemon.ts';
import { countOf } from '../../core/text.ts';
import { unheardText } from '../../core/unheard-words.ts';
import { readSettings } from '../../home/settings.ts';
import { type Invocation, report } from '../command.ts';
import { sync } from '../sync.ts';
import { bold, fields, section, wrap } from '../terminal.ts';
import { readSoFar, troubleLines } from '../views/health.ts';
import { overviewLines } from '../views/overview.ts';
import { retentionText } from '../views/passage.ts';

function nextSteps(status: DaemonStatus, generated: string): string[] {
  const { daemon, lessons, model } = status;
  const files = agentsOf(status).map((agent) => LAYOUTS[agent].instructions);
  const steps = fields(
    [
      ['saidonce install', !daemon && `tell ${agentsText(status)} these lessons, and keep learning as you work`],
      [
        'saidonce review',
        lessons.candidate > 0 && `keep or drop ${countOf(lessons.candidate, 'candidate')}, the best first`,
      ],
      [
        'saidonce extract-all',
        model &&
          model.queued > 0 &&
          `have the model reflect now on the ${countOf(model.queued, 'session')} in its queue`,
      ],
      ['saidonce apply', `put the ${files.join(' and ')} lines and skills from ${generated} into a repository`],
      ['saidonce context', 'see what the next session in this folder will be told'],
      ['saidonce show ID', "see a lesson's evidence"],
    ],
    '  ',
  );
  return ['', bold('Next'), ...steps];
}

export async function run(invocation: Invocation): Promise<void> {
  const status = await sync(invocation);
  const overview = await invocation.api('GET /v1/overview', invocation.place);
  const { folder } = await invocation.api('POST /v1/generate', invocation.place);
  const { historyDays, traceDays } = readSettings(invocation.home);
  const retention = historyDays === undefined ? [wrap('  ', retentionText(status.history, traceDays))] : [];

  report(invocation, { ...overview, status }, () => {
    if (status.sessions > 0)
      return [
        `Read ${readSoFar(status)}.`,
        ...troubleLines(status),
        ...overviewLines(overview),
        ...section(
          'Waiting',
          status.unheard?.messages ? [wrap('  ', unheardText(status.unheard, agentsOf(status)))] : [],
        ),
        ...section('History', retention),
        ...nextSteps(status, folder),
      ];
    const variables = agentsOf(status).map((agent) => LAYOUTS[agent].variable);
    return [
      `There is no ${agentsText(status, 'or')} history in ${foldersText(status, 'or')} yet.`,
      ...troubleLines(status),
      `If yours is somewhere else, set ${variables.join(' or ')}. To see saidonce work on an invented history, run \`saidonce demo\`.`,
    ];
  });
}
