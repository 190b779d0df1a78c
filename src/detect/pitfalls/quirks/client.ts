import { code } from '../quoting.ts';
import type { Quirk } from './quirk.ts';

/** Of the agent's own tools. Their trigger is held against the tool's name. */
export const CLIENT_QUIRKS: Quirk[] = [
  {
    name: 'deferred tool',
    trigger: /^(?:mcp__.+__)?(.+)/,
    sign: /^This tool's schema was not sent to the API/m,
    decisive: /^ToolSearch$/,
    conditional: true,
    selfExplaining: true,
    failureClass: 'usage_error',
    issue: (tool) =>
      `A deferred tool, such as ${code(tool)}, has been called with guessed parameters ("InputValidationError")`,
    advice: 'load its schema with ToolSearch first',
    sample: ['Monitor', "InputValidationError: Monitor failed\nThis tool's schema was not sent to the API"],
  },
];
