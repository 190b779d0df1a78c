import { describe, expect, it } from 'vitest';
import { linesFrom, stumbles } from '../../support/pitfalls.js';

/** Each row: what the lesson says, the command that failed, its output, and the commands that then worked. */
const KINDS = {
  'a flag or subcommand': [
    [
      '`--testPathPatterns=cart` worked in place of',
      'npx jest --testPathPattern=cart',
      'testPathPattern:\n\n  Option "testPathPattern" was replaced by "--testPathPatterns". "--testPathPatterns" is only available as a command-line option.',
      'npx jest --testPathPatterns=cart',
    ],
    [
      '`-- --nocapture` worked',
      'cargo test --nocapture',
      "error: unexpected argument '--nocapture' found\n\n  tip: to pass '--nocapture' as a value, use '-- --nocapture'",
      'cargo test -- --nocapture',
    ],
    [
      'has no `--short` option; `--client` worked',
      'kubectl version --short',
      'error: unknown flag: --short',
      'kubectl version --client',
    ],
    [
      'has no `-no-colour` option; `-no-color` worked',
      'terraform plan -no-colour',
      'Error: Failed to parse command-line flags\n\nflag provided but not defined: -no-colour',
      'terraform plan -no-color',
    ],
    [
      '`--collect:Coverage` worked in place of `--coverage`',
      'dotnet test --coverage',
      'MSBUILD : error MSB1001: Unknown switch.\nSwitch: --coverage',
      'dotnet test --collect:Coverage',
    ],
    [
      '`date` has no `-d` option; `-v-1d` worked',
      'date -d yesterday +%F',
      'date: illegal option -- d\nusage: date [-jnRu]',
      'date -v-1d +%F',
    ],
    ['`npm run typecheck` worked', 'npm run type-check', 'npm error Missing script: "type-check"', 'npm run typecheck'],
  ],
  'a missing program or module': [
    [
      '`python3` worked',
      'python tools/report.py',
      'bash: line 1: python: command not found',
      'python3 tools/report.py',
    ],
    [
      '`uv run python` worked',
      'python -c "print(1)"',
      '(eval):1: command not found: python',
      'uv run python -c "print(2)"',
    ],
    [
      'it worked with `source .venv/bin/activate`',
      'pytest -q',
      'bash: line 1: pytest: command not found',
      'source .venv/bin/activate && pytest -x',
    ],
    [
      '`bundle exec rspec` worked',
      'rspec spec/cart_spec.rb',
      '(eval):1: command not found: rspec',
      'bundle exec rspec spec/cart_spec.rb',
    ],
    ['`./mvnw` worked', 'mvn -q verify', 'bash: line 1: mvn: command not found', './mvnw -q verify'],
    [
      '`docker compose` worked',
      'docker-compose up -d',
      'bash: line 1: docker-compose: command not found',
      'docker compose up -d',
    ],
    [
      '`docker compose exec app php` worked',
      'php artisan migrate',
      '(eval):1: command not found: php',
      'docker compose exec app php artisan migrate',
    ],
    [
      '`docker exec shop-db psql` worked',
      'psql -c "select 1"',
      '(eval):1: command not found: psql',
      'docker exec shop-db psql -U shop -c "select 1"',
    ],
    [
      'it worked with `PATH=',
      'cargo build',
      'bash: line 1: cargo: command not found',
      'export PATH="$HOME/.cargo/bin:$PATH" && cargo build',
    ],
    [
      'No module named pytest"; `uv run pytest` worked',
      'python -m pytest tests/test_cart.py',
      '/usr/bin/python: No module named pytest',
      'uv run pytest tests/test_cart.py',
    ],
    [
      '`.venv/bin/python` worked',
      'python3 -c "import yaml"',
      "ModuleNotFoundError: No module named 'yaml'",
      '.venv/bin/python -c "import yaml"',
    ],
    [
      'it worked with `PYTHONPATH=src`',
      'pytest tests/unit',
      "E   ModuleNotFoundError: No module named 'shop'\n=== 1 error in 0.1s ===",
      'PYTHONPATH=src pytest tests/unit',
    ],
  ],
  'the wrong folder': [
    [
      'it worked from `engine/`',
      'cargo check',
      'error: could not find `Cargo.toml` in `/work/shop` or any parent directory',
      'cd engine && cargo check',
    ],
    [
      'it worked with `--manifest-path engine/Cargo.toml`',
      'cargo check',
      'error: could not find `Cargo.toml` in `/work/shop` or any parent directory',
      'cargo check --manifest-path engine/Cargo.toml',
    ],
    [
      'package.json\'"; it worked from `web/`',
      'npm test',
      "npm error enoent Could not read package.json: Error: ENOENT: no such file or directory, open '/work/shop/package.json'",
      'cd web && npm run test',
    ],
    [
      'it worked with `src/Shop.sln`',
      'dotnet build',
      'MSBUILD : error MSB1003: Specify a project or solution file.',
      'dotnet build src/Shop.sln',
    ],
    ['it worked from `infra/`', 'terraform plan', '│ Error: No configuration files', 'cd infra && terraform plan'],
    [
      'There is no `manage.py`; it is `backend/manage.py`',
      'python manage.py check',
      "python: can't open file '/work/shop/manage.py': [Errno 2] No such file or directory",
      'cd backend && python manage.py check',
    ],
    [
      'it is `android/gradlew`',
      './gradlew test',
      'bash: line 1: ./gradlew: No such file or directory',
      'cd android && ./gradlew test',
    ],
    [
      'There is no `config/app.yml`; it is `app.yaml`',
      'cat config/app.yml',
      'cat: config/app.yml: No such file or directory',
      'ls config',
      'cat config/app.yaml',
    ],
  ],
  'a name': [
    [
      '`full_name` worked for `name`',
      'psql -c "select name from customers"',
      'ERROR:  column "name" does not exist',
      'psql -c "\\d customers"',
      'psql -c "select full_name from customers"',
    ],
    [
      '`shop` worked for `postgres`',
      'docker exec db psql -U postgres -c "select 1"',
      'psql: error: connection to server on socket "/var/run/postgresql/.s.PGSQL.5432" failed: FATAL:  role "postgres" does not exist',
      'docker exec db psql -U shop -c "select 1"',
    ],
    [
      '`shop-core` worked for `core`',
      'cargo test -p core',
      'error: package ID specification `core` did not match any packages',
      'cargo test -p shop-core',
    ],
    [
      '`--bins` worked in place of `--lib`',
      'cargo test --lib',
      'error: no library targets found in package `shop`',
      'cargo test --bins',
    ],
    [
      '`state` worked for `status`',
      'gh pr checks 12 --json status',
      'Unknown JSON field: "status"\nAvailable fields:\n  state',
      'gh pr checks 12 --json state',
    ],
    [
      '`performance` worked for `perf`',
      'gh issue create --title Slow --label perf',
      "could not add label: 'perf' not found",
      'gh issue create --title Slow --label performance',
    ],
    [
      '`repos/acme/shop/pulls/N/comments/N/replies` worked',
      'gh api repos/acme/shop/pulls/comments/12345/replies -f body=Done',
      'gh: Not Found (HTTP 404)',
      'gh api repos/acme/shop/pulls/7/comments/12345/replies -f body=Done',
    ],
    [
      '`shop` worked for `shop-prod`',
      'kubectl get pods -n shop-prod',
      'Error from server (NotFound): namespaces "shop-prod" not found',
      'kubectl get pods -n shop',
    ],
  ],
  'the surroundings': [
    [
      '"Connection refused"; it worked after `docker compose up -d db`',
      'bundle exec rspec',
      'PG::ConnectionBad: connection to server at "127.0.0.1", port 5432 failed: Connection refused\n3 examples, 3 failures',
      'docker compose up -d db',
      'bundle exec rspec',
    ],
    [
      'it worked after `colima start`',
      'docker ps',
      'Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?',
      'colima start',
      'docker ps',
    ],
    [
      'DATABASE_URL"; it worked with `source .env`',
      'npx prisma migrate status',
      'Error: Environment variable not found: DATABASE_URL.',
      'source .env && npx prisma migrate status',
    ],
    [
      'it worked with `JAVA_HOME=/opt/jdk17`',
      './gradlew build',
      '* What went wrong:\nUnsupported class file major version 68',
      'JAVA_HOME=/opt/jdk17 ./gradlew build',
    ],
    [
      'it worked with `--profile staging`',
      'aws s3 ls',
      'Unable to locate credentials. You can configure credentials by running "aws configure".',
      'aws s3 ls --profile staging',
    ],
    [
      '`bash scripts/check.sh` worked',
      './scripts/check.sh',
      '(eval):1: permission denied: ./scripts/check.sh',
      'bash scripts/check.sh',
    ],
    [
      'it worked after `terraform init`',
      'terraform validate',
      '│ Error: Module not installed',
      'terraform init',
      'terraform validate',
    ],
    [
      'Operation not permitted"; it worked with `UV_CACHE_DIR=.uv`',
      'uv sync',
      'error: failed to open file `/home/ada/.cache/uv/sdists/.git`: Operation not permitted',
      'UV_CACHE_DIR=.uv uv sync',
    ],
    [
      '`--squash` worked in place of `--merge`',
      'gh pr merge 8 --merge',
      'GraphQL: Merge commits are not allowed on this repository. (mergePullRequest)',
      'gh pr merge 8 --squash',
    ],
    [
      '`build` is git-ignored',
      'git add build/notes.md',
      'The following paths are ignored by one of your .gitignore files:\nbuild\nhint: Use -f if you really want to add them.',
    ],
  ],
  'a cause that no table knows': [
    [
      'it worked after `helm dependency build',
      'helm template charts/shop',
      'Error: found in Chart.yaml, but missing in charts/ directory: redis',
      'helm dependency build charts/shop',
      'helm template charts/shop',
    ],
    [
      'it worked with `OPENSSL_DIR=/opt/ssl`',
      'cargo build',
      'error: failed to run custom build command for `openssl-sys v0.9.1`',
      'OPENSSL_DIR=/opt/ssl cargo build',
    ],
    [
      '`cargo check` failed; it worked with `SQLX_OFFLINE=true`',
      'cargo check',
      'error: set `DATABASE_URL` to use query macros online\nerror: could not compile `shop`',
      'SQLX_OFFLINE=true cargo check',
    ],
    [
      'it worked with `--startup-project src/Api`',
      'dotnet ef migrations list',
      'Unable to create an object of type ShopContext.',
      'dotnet ef migrations list --startup-project src/Api',
    ],
    [
      'it worked with `--memory-limit=1G`',
      'vendor/bin/phpstan analyse',
      'PHP Fatal error:  Allowed memory size of 134217728 bytes exhausted',
      'vendor/bin/phpstan analyse --memory-limit=1G',
    ],
    [
      'it worked with `-am`',
      'mvn test -pl api',
      '[ERROR] Failed to execute goal on project api: Could not resolve dependencies for project shop:api:jar:1.0\n[INFO] BUILD FAILURE',
      'mvn test -pl api -am',
    ],
    ['`bun run test` worked', 'bun test', 'error: document is not defined\n 3 fail', 'bun run test'],
    [
      '"no region was given"; it worked with `--region eu`',
      'shopctl deploy staging',
      'no region was given',
      'shopctl deploy staging --region eu',
    ],
    [
      'it worked with `--platform linux/amd64`',
      'docker build -t shop .',
      'ERROR: no match for platform in manifest',
      'docker build --platform linux/amd64 -t shop .',
    ],
  ],
};

/** These have no remedy, or one that the error proposes itself, or one that may have done another job. */
const TWICE = [
  [
    '`php artisan test` has no `--verbose-errors`',
    'php artisan test --verbose-errors',
    'The "--verbose-errors" option does not exist.',
  ],
  [
    '`pytest` has no `--timeout` option; it worked without `--timeout`',
    'pytest tests --timeout=30',
    'ERROR: usage: pytest [options] [file_or_dir]\npytest: error: unrecognized arguments: --timeout=30',
    'pytest tests',
  ],
  [
    '`npm run typecheck` does not exist',
    'npm run typecheck',
    'npm error Missing script: "typecheck"\nnpm error\nnpm error To see a list of scripts, run:',
    'npx tsc --noEmit',
  ],
  ['`make lint` does not exist', 'make lint', "make: *** No rule to make target 'lint'.  Stop.", 'make check'],
  [
    '`./gradlew spotlessApply` does not exist',
    './gradlew spotlessApply',
    "FAILURE: Build failed with an exception.\n\n* What went wrong:\nTask 'spotlessApply' not found in root project 'shop'.",
  ],
  [
    '`bin/rails db:seed_demo` is an unknown command',
    'bin/rails db:seed_demo',
    'Unrecognized command "db:seed_demo" (Rails::Command::UnrecognizedCommandError)',
    'bin/rails db:seed',
  ],
  [
    'is an unknown command; `cargo test` worked',
    'cargo nextest run',
    'error: no such command: `nextest`',
    'cargo test',
  ],
  ['`just ci` does not exist', 'just ci', 'error: Justfile does not contain recipe `ci`.'],
  ['`backend` worked for `api`', 'docker compose logs api', 'no such service: api', 'docker compose logs backend'],
  [
    '`master...HEAD` worked',
    'git diff main...HEAD',
    "fatal: ambiguous argument 'main...HEAD': unknown revision or path not in the working tree.",
    'git diff master...HEAD',
  ],
];

describe.each(Object.entries(KINDS))('one session teaches %s', (_, rows) => {
  it.each(rows)('%s', (says, ...tale) => {
    expect(linesFrom([stumbles(...tale)])).toEqual([expect.stringContaining(says)]);
  });
});

describe('it takes a second session to teach', () => {
  it.each(TWICE)('%s', (says, ...steps) => {
    const tale = stumbles(...steps);
    expect(linesFrom([tale])).toEqual([]);
    expect(linesFrom([tale, tale])).toEqual([expect.stringContaining(says)]);
  });
});
