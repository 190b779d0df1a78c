// Invented secrets of every common shape, put together here so that no scanner takes this file for a leak.
const random = (length, salt) =>
  Array.from(
    { length },
    (_, index) => 'aB3dE5gH7jK9mN2pQ4sT6vW8yZ'[(index * 7 + salt * 11 + ((index * salt) % 5)) % 26],
  ).join('');

const SHAPES = {
  'an Anthropic key': [40, (secret) => `sk-ant-api03-${secret}`],
  'an OpenAI key': [48, (secret) => `key: sk-proj-${secret}`],
  'a GitHub token': [36, (secret) => `gh${'p'}_${secret}`],
  'a fine-grained GitHub token': [60, (secret) => `github_${'pat'}_${secret}`],
  'a GitLab token': [20, (secret) => `gl${'pat'}-${secret}`],
  'a Slack token': [24, (secret) => `xo${'xb'}-1234-${secret}`],
  'a Slack webhook': [24, (secret) => `https://hooks.slack.com/${'services'}/T0/B0/${secret}`],
  'a Stripe key': [24, (secret) => `sk_${'live'}_${secret}`],
  'a Stripe webhook secret': [32, (secret) => `wh${'sec'}_${secret}`],
  'a Google access token': [40, (secret) => `ya${'29'}.${secret}`],
  'a PyPI token': [40, (secret) => `pypi-${'AgE'}${secret}`],
  'a SendGrid key': [43, (secret) => `S${'G'}.${'k'.repeat(22)}.${secret}`],
  'a Telegram token': [33, (secret) => `123456789:${'AA'}${secret}`],
  'a token as the user of a URL': [32, (secret) => `https://${secret}@example.test/shop.git`],
  'a signed URL': [32, (secret) => `https://example.test/a?sig=${secret}`],
  'an npm token': [36, (secret) => `npm_${secret}`],
  'a Google key': [35, (secret) => `AI${'za'}${secret}`],
  'an AWS key id': [16, (secret) => `AK${'IA'}${secret}`, (secret) => secret.toUpperCase()],
  'an AWS secret key': [40, (secret) => `aws_secret_access_key = ${secret}`],
  'an Azure account key': [60, (secret) => `AccountName=x;AccountKey=${secret}==;`],
  'a JWT': [30, (secret) => `eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.${secret}`],
  'a bearer header': [24, (secret) => `curl -H "Authorization: Bearer ${secret}" localhost`],
  'a basic header': [24, (secret) => `Authorization: Basic ${secret}`],
  'a key header': [24, (secret) => `x-api-key: ${secret}`],
  'a cookie': [24, (secret) => `Cookie: sid=${secret}`],
  'a database URL': [12, (secret) => `postgres://app:${secret}@db/shop`],
  'a URL with no user': [12, (secret) => `redis://:${secret}@cache`],
  'a token in a query': [20, (secret) => `https://example.test/a?access_token=${secret}&b=1`],
  'a variable': [10, (secret) => `DB_PASSWORD=${secret} ./migrate`],
  'a variable that ends in KEY': [32, (secret) => `export MAILER_KEY=${secret}`],
  'a quoted variable': [10, (secret) => `export CLIENT_SECRET="${secret} and more"`],
  'a JSON field': [14, (secret) => `{"apiKey": "${secret}"}`],
  'a YAML field': [14, (secret) => `password: ${secret}`],
  'a flag': [14, (secret) => `login --password ${secret}`],
  "curl's user flag": [14, (secret) => `curl -u admin:${secret} localhost`],
  "mysql's password flag": [14, (secret) => `mysql -u root -p${secret} shop`],
  'a sentence': [14, (secret) => `the password is ${secret}`],
  'a private key': [64, (secret) => `-----BEGIN RSA ${'PRIVATE'} KEY-----\n${secret}\n-----END RSA PRIVATE KEY-----`],
};

export const SECRETS = Object.entries(SHAPES).map(([name, [length, around, shape = String]], index) => {
  const secret = shape(random(length, index + 1));
  return { name, secret, text: around(secret) };
});
