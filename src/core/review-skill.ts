/** The name of the skill in which the user's own agent does the work for a model, and of its subagent and MCP server. */
export const REVIEW_SKILL = 'saidonce-review';

/** Apart from the tools that every session is offered. */
export const REVIEW_MCP_PATH = '/v1/mcp/review';

export const REVIEW_TOOLS = { fetch: 'fetch_work', answer: 'answer_work' } as const;
