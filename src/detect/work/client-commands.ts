const CLIENT_COMMANDS = new Set(
  `add-dir agents clear color compact config context cost doctor effort exit fast help hooks ide login mcp memory model
  permissions plan plugin rename resume rewind status theme usage voice`.split(/\s+/),
);

/** A slash command that steers Claude Code itself, as against one that someone wrote to do a job. */
export const isClientCommand = (name: string): boolean => CLIENT_COMMANDS.has(name);
