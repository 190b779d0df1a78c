import { z } from 'zod';
import { remembering } from './remembering.ts';

export const Domain = z.enum([
  'frontend',
  'backend',
  'database',
  'devops',
  'security',
  'ai-ml',
  'orchestration',
  'unknown',
]);
export type Domain = z.infer<typeof Domain>;

interface Signs {
  files: string[];
  commands: readonly string[];
  text: string;
}

/** A file or command counts for the first row that it matches, so the specific rows come first. */
const MARKS: { domain: Domain; file: RegExp; command: RegExp; word: RegExp }[] = [
  {
    domain: 'orchestration',
    file: /(?:^|\/)(?:\.claude\/(?:agents|commands|skills|hooks|settings)|(?:SKILL|CLAUDE|AGENTS)\.md$|\.mcp\.json$|dags\/)/,
    command: /^(?:airflow|dagster|prefect|temporal)\b/,
    word: /\b(?:sub-?agents?|orchestrat\w+|multi-agent|agent teams?|mcp|slash commands?)\b/gi,
  },
  {
    domain: 'devops',
    file: /(?:^|\/)(?:\.github\/(?:workflows|actions)\/|\.circleci\/|\.gitlab-ci|Dockerfile|Jenkinsfile|(?:docker-)?compose\.ya?ml$|\.goreleaser|flake\.nix$|(?:k8s|helm|terraform|ansible|infra|deploy)\/)|\.tf$/,
    command:
      /^(?:docker|podman|kubectl|helm|terraform|tofu|pulumi|ansible|aws|gcloud|az|fly|flyctl|vercel|systemctl|goreleaser|gh (?:run|workflow|release)|(?:npm|pnpm|cargo) publish)\b/,
    word: /\b(?:ci|deploy\w*|docker\w*|kubernetes|k8s|terraform|github actions?|releases?|nginx|systemd)\b/gi,
  },
  {
    domain: 'database',
    file: /(?:^|\/)(?:migrations?|migrate|db|database|prisma)[/.]|\.(?:sql|prisma)$/,
    command: /^(?:psql|pg_dump|mysql|sqlite3|mongosh|redis-cli|duckdb|alembic|(?:npx )?(?:prisma|drizzle-kit))\b/,
    word: /\b(?:databases?|db|sql|sqlite3?|postgres\w*|mysql|mariadb|mongo(?:db)?|redis|orm|query plan\w*)\b/gi,
  },
  {
    domain: 'security',
    file: /(?:^|[/_.-])(?:auth[nz]?|oauth2?|oidc|jwt|security|crypto|secrets?|redact)[/_.-]/i,
    command: /^(?:semgrep|trivy|snyk|gitleaks|gosec|bandit|govulncheck|openssl|(?:npm|pnpm|cargo) audit)\b/,
    word: /\b(?:security|vulnerab\w+|cve|xss|csrf|sql injection|oauth2?|oidc|jwt|authentication|encrypt\w*|secrets?|credentials?)\b/gi,
  },
  {
    domain: 'ai-ml',
    file: /(?:^|\/)(?:llm|ml|embeddings?|training|inference)[/.]|\.(?:ipynb|onnx|safetensors)$/,
    command: /^(?:ollama|jupyter|torchrun|mlflow|wandb|huggingface-cli)\b/,
    word: /\b(?:llms?|embeddings?|fine-?tun\w+|pytorch|tensorflow|neural|machine learning|rag|openai|ollama)\b/gi,
  },
  {
    domain: 'frontend',
    file: /\.(?:[jt]sx|vue|svelte|astro|s?css|less|html|heex)$|(?:^|\/)(?:frontend|components|ui|pages)\//,
    command: /^(?:npx )?(?:vite|next|webpack|storybook|playwright|cypress|ng)\b/,
    word: /\b(?:front-?end|ui|ux|css|react|vue|svelte|tailwind|buttons?|browser|modal|sidebar|landing page)\b/gi,
  },
  {
    domain: 'backend',
    file: /(?:^|\/)(?:backend|server|api|routes|handlers|controllers|services|middleware)[/.]|\.(?:go|rs|java|kt|rb|php|exs?|scala)$/,
    command: /^(?:uvicorn|gunicorn|flask|rails|django-admin|go|cargo|mvn|mix)\b/,
    word: /\b(?:back-?end|servers?|endpoints?|rest api|graphql|grpc|middleware|webhooks?)\b/gi,
  },
];

/** What was changed says most, and what was run least: a build runs whatever the work is about. */
const WEIGHTS = { files: 3, words: 2, commands: 1 };
/** However many files match nothing, a domain must account for this share of the evidence. */
const MIN_SHARE = 0.25;
const MAX_TEXT_CHARS = 2000;
const WORDS_FOR_FULL_WEIGHT = 2;

const ANY_WORD = new RegExp(MARKS.map(({ word }) => word.source).join('|'), 'i');

const MAX_REMEMBERED = 2000;
const markOfFile = remembering((path) => MARKS.find(({ file }) => file.test(path)) ?? null, MAX_REMEMBERED);
const markOfCommand = remembering((name) => MARKS.find(({ command }) => command.test(name)) ?? null, MAX_REMEMBERED);

/** The field of work that the signs point to. `commands` are programs with their subcommands. */
export function domainOf({ files, commands, text }: Signs): Domain {
  const fileMarks = files.map(markOfFile);
  const commandMarks = commands.map(markOfCommand);
  const opening = text.slice(0, MAX_TEXT_CHARS);
  if (!fileMarks.some(Boolean) && !commandMarks.some(Boolean) && !ANY_WORD.test(opening)) return 'unknown';

  let best: { domain: Domain; score: number } = { domain: 'unknown', score: 0 };
  for (const mark of MARKS) {
    const shareOf = (marks: unknown[]): number => marks.filter((each) => each === mark).length / (marks.length || 1);
    const words = Math.min(1, (opening.match(mark.word)?.length ?? 0) / WORDS_FOR_FULL_WEIGHT);
    const score = WEIGHTS.files * shareOf(fileMarks) + WEIGHTS.words * words + WEIGHTS.commands * shareOf(commandMarks);
    if (score > best.score) best = { domain: mark.domain, score };
  }
  return best.score >= WEIGHTS.files * MIN_SHARE ? best.domain : 'unknown';
}
