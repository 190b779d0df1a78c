import { toolMessage } from '../../agents/index.ts';
import type { FailureClass } from '../../core/failure-class.ts';

/** In order: a red test may quote any other error, and a compiler may say that a name was not found. */
export const CLASS_SIGNS: [FailureClass, sample: string, Pick<RegExp, 'test'>][] = [
  ['stale_edit', 'String to replace not found in file.', toolMessage('staleEdit')],
  ['timeout_error', 'Command timed out after 2m', toolMessage('timeout')],
  [
    'test_failure',
    '--- FAIL: TestCart',
    /--- FAIL|^FAILED \S|^FAIL +\S|^\(fail\)|^not ok \d|Assertion(?:Failed)?Error|(?<![\w.:-]|port )[1-9]\d{0,5} (?:fail(?:ed|ing|ures?)?)\b|Failures: [1-9]|test result: FAILED|^Failed! |\*\* TEST FAILED|^error: expect\(|There were failing tests|panicked at/m,
  ],
  [
    'import_error',
    'No module named yaml',
    /ModuleNotFoundError|ImportError|No module named|Cannot find (?:module|package)|ERR_MODULE_NOT_FOUND|cannot load such file|no required module provides|unresolved import|ClassNotFoundException|NoClassDefFoundError|no such module|package \S{1,100} does not exist|Failed to resolve import/,
  ],
  [
    'lint_error',
    '✖ 3 problems (3 errors)',
    /\d issues?:$|\d problems? \(|offenses? detected|\.go:\d+:\d+: .{1,300} \([a-z]+\d*\)$|(?:^|:\d+:\d+: )(?!TS|CS)[A-Z]{1,4}\d{3,4} [A-Z`[]|\bMD0\d\d\/|clippy::|[Ww]ould reformat|Code style issues|not formatted|^Diff in |\bSC\d{4}\b|Violation: |\blint\/\w+\/\w+|\d warnings? and \d/m,
  ],
  [
    'syntax_error',
    'SyntaxError: missing )',
    /SyntaxError|IndentationError|[Ss]yntax error|[Pp]arse ?[Ee]rror|nexpected token|error TS1\d{3}\b|unterminated/,
  ],
  [
    'type_error',
    'error TS2322: wrong type',
    /\b(?:Type|Attribute|Name|Reference|NoMethod|Key|Index|Value)Error\b|error (?:TS|CS)\d|error\[[\w-]{1,40}\]|\.go:\d+:\d+: |:\d+(?::\d+)?: (?:fatal )?error\b|cannot find symbol|import cycle|^e: |COMPILATION ERROR|Compilation (?:error|failed)|could not compile|is undefined or private|\[build failed\]|Failed to compile|^Type error|- error: /m,
  ],
  ['test_failure', 'Test failed.', /^(?:\[[\w:-]{1,30}\] )?FAIL\b|Test failed\./m],
  [
    'service_unavailable',
    'connect ECONNREFUSED',
    /ECONNREFUSED|onnection refused|Failed to connect to (?:localhost|127\.)/,
  ],
  [
    'network_error',
    'Could not resolve host',
    /ECONNRESET|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|Could not (?:resolve host|connect to server)|name resolution|onnection (?:reset|timed out)|TLS handshake|Network is unreachable|stream error|socket hang up|Bad Gateway|Service Unavailable|(?:HTTP|status code) (?:5\d\d|429)|rate limit|error connecting to|no such host|i\/o timeout/,
  ],
  ['timeout_error', 'deadline exceeded', /timed out|Timeout(?:Error| \d)|deadline exceeded/],
  [
    'auth_error',
    'HTTP 401',
    /Unauthorized|(?:HTTP|status code) 40[13]|[Aa]uthentication (?:failed|required)|Bad credentials/,
  ],
  [
    'permission_denied',
    'Permission denied',
    /ermission denied|EACCES|EPERM|Read-only file system|peration not permitted|Access (?:is )?denied|Forbidden/,
  ],
  ['command_not_found', 'jq: command not found', /command not found|is not recognized as/],
  [
    'file_not_found',
    'No such file or directory',
    /o such file|ENOENT|FileNotFound|Cannot find path|did not match any file/,
  ],
  ['file_not_found', 'File does not exist.', toolMessage('missingPath')],
  [
    'state_conflict',
    'port 80 is already in use',
    /already exists|File exists|^CONFLICT \(|merge failed|would be overwritten|non-fast-forward|already in use/m,
  ],
  ['usage_error', 'Usage: shop [options]', /^[Uu]sage:|accepts (?:at most )?\d arg|required (?:flag|argument)/m],
  ['usage_error', 'InputValidationError: a parameter is missing', toolMessage('badInput')],
];

/** The class that an output's wording puts it in, when no cause is known. */
export const classBySigns = (said: string): FailureClass | undefined =>
  CLASS_SIGNS.find(([, , sign]) => sign.test(said))?.[0];

const IN_PROGRESS = new Set<string | undefined>([
  'stale_edit',
  'test_failure',
  'lint_error',
  'syntax_error',
  'type_error',
]);

/** It says that the work is unfinished, and nothing about the project or machine. */
export const isWorkInProgress = (failureClass: string | undefined): boolean => IN_PROGRESS.has(failureClass);
