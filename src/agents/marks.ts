// How we, and whoever reads an agent's files, know what is ours in them.

/** Opens a command, and does nothing in a shell. */
export const COMMAND_MARK = ': saidonce;';

/** A line of front matter. */
export const FILE_MARK =
  '# Written by `saidonce install`, which replaces it. Delete this line to make the file your own.';
