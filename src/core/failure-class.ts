/**
 * The classes of failure. A transient one may pass by itself; the others need a changed call or changed code.
 * `recovery` is the general next step, for when nothing more specific is known.
 */
export const FAILURE_CLASSES = {
  file_not_found: { transient: false, recovery: 'List the folder or search by name before using a path.' },
  wrong_directory: { transient: false, recovery: 'Check `pwd`: the shell keeps its folder between calls.' },
  file_too_large: { transient: false, recovery: 'Search the file, or read it in parts with offset and limit.' },
  ignored_path: { transient: false, recovery: 'See `git check-ignore -v`, and leave ignored paths out of the commit.' },
  permission_denied: { transient: false, recovery: 'Find out who owns it, and ask before changing any permission.' },
  auth_error: { transient: false, recovery: 'Check which account is in use, and ask the user to sign in.' },
  policy_violation: { transient: false, recovery: 'Read the rule that was cited, and follow it or ask the user.' },
  usage_error: { transient: false, recovery: 'Read the help of the installed version before trying another form.' },
  command_not_found: { transient: false, recovery: 'Look for how the project runs it, in its scripts or README.' },
  import_error: { transient: false, recovery: 'Check the working folder, the environment and the dependency list.' },
  environment_error: { transient: false, recovery: 'Compare the versions and variables with what the project needs.' },
  shell_error: { transient: false, recovery: 'Quote the arguments, or put the script in a file and run that.' },
  unknown_name: { transient: false, recovery: 'List the names that exist before using one.' },
  state_conflict: { transient: false, recovery: 'Look at what is already there before changing it.' },
  service_unavailable: { transient: false, recovery: 'Check that the service is running, and on which port.' },
  stale_edit: { transient: false, recovery: 'Read the file again, and copy the text to replace from it exactly.' },
  syntax_error: { transient: false, recovery: 'Read the lines around the first reported position.' },
  type_error: {
    transient: false,
    recovery: 'Read the definition that the first error names, and mend that one first.',
  },
  test_failure: { transient: false, recovery: 'Run one failing test alone and read all of its output.' },
  lint_error: { transient: false, recovery: "Run the project's formatter, then mend what is still reported." },
  network_error: { transient: true, recovery: 'Wait and retry once; if it persists, tell the user.' },
  timeout_error: { transient: true, recovery: 'Run a smaller part, or run it in the background.' },
  other_error: { transient: false, recovery: 'Read the whole error before trying again.' },
} as const satisfies Record<string, { transient: boolean; recovery: string }>;

export type FailureClass = keyof typeof FAILURE_CLASSES;
