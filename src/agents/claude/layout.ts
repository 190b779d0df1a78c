export const layout = {
  /** Its folder in the user's home, and the variable that moves it. */
  folder: '.claude',
  variable: 'CLAUDE_CONFIG_DIR',
  /** Within that folder. */
  transcripts: 'projects',

  // The rest are within a project.
  instructions: 'CLAUDE.md',
  /** Where else a team may keep its instructions. */
  otherInstructions: ['.claude/CLAUDE.md'],
  rules: '.claude/rules',
  skills: '.claude/skills',
  commands: '.claude/commands',
  subagents: '.claude/agents',
  worktrees: '.claude/worktrees',
};
