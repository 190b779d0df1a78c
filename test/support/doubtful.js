// Sessions from which an eager detector draws lessons that are false or say nothing.
import { story } from './transcript.js';

const BANNER = 'ERROR:  column "telemetry" does not exist\n';
const asked = (day) => story({ day }).says('Have a look at this');

/** The first three days lie far enough back to be thinned. */
const DAYS = [20, 21, 22, 60, 61, 62];

const wrongCause = (day) =>
  asked(day)
    .runs('./ledger balance', { prints: `${BANNER}balance 12` })
    .runs('./ledger close', { fails: `${BANNER}the books are already closed` });

const otherJob = (day) =>
  asked(day)
    .runs('ruby tools/stock.rb', { fails: 'zsh: command not found: ruby', exitCode: 127 })
    .runs('node tools/stock.rb', { prints: '' })
    .runs('npm test', { prints: '4 passed' });

const hiddenFailure = (day) =>
  asked(day)
    .runs('./labels print --wide', { fails: 'Error: unknown flag: --wide' })
    .runs('./labels print --broad 2>/dev/null || echo skipped', { prints: 'skipped' });

const passingState = (day) =>
  asked(day)
    .runs('pandoc guide.md -o guide.pdf', { fails: 'zsh: command not found: pandoc', exitCode: 127 })
    .says('Try again')
    .runs('cd docs && pandoc guide.md -o guide.pdf | tail -1', { prints: 'Wrote guide.pdf' });

const oneOff = (day) =>
  asked(day)
    .reads('src/chekout.ts', { fails: 'File does not exist.' })
    .reads('src/checkout.ts', { prints: 'export {}' });

const saysNothing = (day) =>
  asked(day).runs('make catalogue', { fails: 'Error: catalogue failed with status 2', exitCode: 2 });

const obviousChecks = (day) =>
  story({ day, folder: '/work/till' })
    .says('Go on with the till')
    .edits('till.go')
    .runs('go build ./...')
    .runs('go vet ./...')
    .runs('go test ./...', { prints: 'ok' });

export const doubtfulHistory = () => [
  ...[wrongCause, saysNothing, obviousChecks].flatMap((session) => DAYS.map(session)),
  otherJob(23),
  hiddenFailure(24),
  passingState(63),
  oneOff(64),
  asked(65).answers('Which format should the trial run use?', 'Verbose output', ['Verbose output', 'Quiet output']),
];
