export const layout = {
  /** Its folder in the user's home, and the variable that moves it. */
  folder: '.codex',
  variable: 'CODEX_HOME',
  /** Within that folder. */
  transcripts: 'sessions',
  archive: 'archived_sessions',
  checkouts: 'worktrees',

  // The rest are within a project.
  instructions: 'AGENTS.md',
  skills: '.agents/skills',
};
