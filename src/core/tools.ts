export const SHELL_TOOLS = new Set(['Bash', 'PowerShell']);
export const EDIT_TOOLS = new Set(['Edit', 'MultiEdit', 'Write', 'NotebookEdit']);
const SUBAGENT_TOOLS = new Set(['Task', 'Agent']);

export const isShellTool = (tool: string): boolean => SHELL_TOOLS.has(tool);
export const isEditTool = (tool: string): boolean => EDIT_TOOLS.has(tool);
export const isSubagentTool = (tool: string): boolean => SUBAGENT_TOOLS.has(tool);
