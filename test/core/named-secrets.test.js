import fc from 'fast-check';
import { expect, it } from 'vitest';
import { redact } from '../../src/core/redact.ts';
import { story } from '../support/transcript.js';

const NAMES = [
  'password',
  'Password',
  'DB_PASSWORD',
  'PGPASSWORD',
  'passphrase',
  'Pwd',
  'db_pass',
  'client_secret',
  'clientSecret',
  'token',
  'GITHUB_TOKEN',
  'API Key',
  'api-key',
  'apiKey',
  'API_KEY_PROD',
  'API_KEY_EU_2',
  'secretKeyBase',
  'passwordStaging',
];
const SEPARATORS = [
  'N=V',
  'N = V',
  'N      = V',
  'N\t=\tV',
  'N: V',
  'N:V',
  'N := V',
  'N => V',
  'N ?= V',
  'N：V',
  '"N": V',
  "'N' => V",
  '\\"N\\":V',
  '**N:** V',
  '**N**: V',
  '`N`: V',
  '| N | V |',
  'N -> V',
  'my N is V',
  'the N for staging is V',
  'N (staging): V',
  'os.environ["N"] = V',
  'const N: string = V;',
  'N: Optional[str] = V',
  'var N string = V',
  '<N>V</N>',
  '‹N>V‹/N>',
  '- name: N\n  value: V',
  '{"name": "N", "value": V}',
  '<add key="N" value=V />',
  '<key>N</key>\n<string>V</string>',
  'N:\n  V',
  'N: |\n  V',
  'Server=db;N=V;Port=1',
  '<N type="text">V</N>',
  'N: V user=admin',
  'N: V\r\nport: 1',
];
const QUOTINGS = ['V', '"V"', "'V'", '`V`', '\\"V\\"', '“V”', '"""V"""', '**V**'];
const VALUES = [
  'Hunter2Xy99z',
  '$Hunter2Xy99z',
  '&Hunter2Xy99z',
  ';Hunter2Xy99z',
  '(Hunter2Xy99z',
  'Hunter2$Xy99z',
  'Hunter2&Xy99z',
  'Hunter2;Xy99z',
  'Hunter2(Xy99z',
  'Hunter2/+Xy99z==',
  'Hunter2Xy99z=',
  'Hunter2.Xy99z',
  'hunter2Xy99z',
  '(my)Hunter2Xy99z',
];

const filled = (form, parts) => form.replace(/\b[NV]\b/g, (slot) => parts[slot]);
const written = (separator, name, quoting, value) => filled(separator, { N: name, V: filled(quoting, { V: value }) });
const productOf = (separator, values) =>
  NAMES.flatMap((name) =>
    QUOTINGS.flatMap((quoting) => values.map((value) => written(separator, name, quoting, value))),
  );

it.each(SEPARATORS)('redacts %j with every name, quoting and value, and only once', (separator) => {
  const leaks = productOf(separator, VALUES).filter((text) => {
    const safe = redact(text);
    return /unter2|Xy99z/.test(safe) || redact(safe) !== safe;
  });
  expect(leaks.slice(0, 5)).toEqual([]);
});

it.each(SEPARATORS)('leaves %j readable when its value only stands for a secret', (separator) => {
  const values = [
    '$DB_PASSWORD_2',
    '${SECRET_V2}',
    '${{ secrets.KEY_2 }}',
    '$(pass show db2)',
    '<your-key>',
    'your_key_here',
    'xxxxxxxx',
    'null',
    '/run/secrets/db2',
  ];
  expect(
    productOf(separator, values)
      .filter((text) => redact(text) !== text)
      .slice(0, 5),
  ).toEqual([]);
});

it('redacts a random value of any length whole', () => {
  const run = fc.stringMatching(/^[A-Z][a-w]\d[A-Za-w\d]{7,12}$/);
  const signs = fc.constantFrom(...'$&;(!#%*+/@^~_-.='.split(''));
  const value = fc
    .tuple(run, signs, run, fc.constantFrom(1, 1, 40))
    .map(([first, sign, last, times]) => [first, sign, last.repeat(times)]);
  const property = fc.property(
    fc.constantFrom(...SEPARATORS.slice(0, 25)),
    fc.constantFrom(...NAMES),
    fc.constantFrom(...QUOTINGS),
    value,
    (separator, name, quoting, parts) => {
      const safe = redact(written(separator, name, quoting, parts.join('')));
      return !safe.includes(parts[0]) && !safe.includes(parts[2].slice(-9));
    },
  );
  fc.assert(property, { seed: 14, numRuns: 5000 });
});

it.each([
  ['staging login is admin, password: `V`', 'Hunter2Xy99z'],
  ['password: V', 'swordfish'],
  ['password = "V"', 'open sesame'],
  ['DB_PASSWORD=V ./migrate', 'my_secret.word'],
  ['the password is V.', '48151623'],
  ['https://example.test/a?token=V&page=2', 'letmein'],
  ['Server=db;Pwd=V;Database=shop', 'a;b(c'],
  ['postgres://app:V@db/shop', 'ab/cd9'],
  ['postgres://app:V@db/shop', '$ecr3t@1'],
  ['postgres://me@example.test:V@db/shop', 'swordfish'],
  ['docker login -p V registry.test', 'Hunter2Xy99z'],
  ['docker login -u ci -p "V" registry.test', 'open sesame'],
  ['echo V | docker login -u ci --password-stdin', 'Hunter2Xy99z'],
  ['redis-cli -h cache -a V ping', 'swordfish'],
  ['ENV DB_PASSWORD V', 'swordfish'],
  ['run --token=V --fast', 'letmein'],
  ['os.getenv("API_KEY", "V")', 'Hunter2Xy99z'],
  ['process.env.API_KEY ?? "V"', 'Hunter2Xy99z'],
  ['${DB_PASSWORD:-V}', 'Hunter2Xy99z'],
  ['connect(password="V", port=1)', 'say \\"hi\\" 2'],
  ['user: admin, pass: V', 'Hunter2Xy99z'],
  ['password: V, user: admin', 'swordfish'],
  ['password: V', '$Secret123'],
  ['<password>V</password>', 'swordfish'],
  ['API Key: V', 'swordfish'],
  ['my API key is V', 'hunter22'],
  ['use API key V for staging', 'Hunter2Xy99z'],
  ['the password is V', 'correct-horse-battery'],
  ['DB_PASSWORD_READONLY=V', 'hunter22'],
  ['STRIPE_KEY=V', 'Hunter2Xy99z'],
  ['API_KEY_SENDGRID=V', 'Hunter2Xy99z'],
  ['apiKeyAndroid: "V"', 'Hunter2Xy99z'],
  ['TOKEN_PROFILE=V', 'Hunter2Xy99z'],
  ['PASSWORD_DB_PROD_EU_WEST_1=V', 'Hunter2Xy99z'],
  ['Authorization: V', 'Hunter2Xy99z'],
  ['docker login -p V', 'swordfish'],
])('takes only the secret out of %j', (form, value) => {
  expect(redact(filled(form, { V: value }))).toBe(filled(form, { V: '[redacted]' }));
});

it.each([
  'connect(password=password, token=access_token)',
  'password: hashedPassword,',
  'const password = form.value.trim();',
  'secret = base64(raw)',
  'token: Optional[str] = None',
  'apiKey: process.env.API_KEY,',
  'if (token === undefined) return;',
  'print("Password: " + typed)',
  'password = input("Password:")',
  '"password": "Enter your password"',
  'Password: must have eight characters',
  'api_key_id=b09301bc-2a0f-4bc0-8c84-4df9244e4fa8',
  'tokenID: b09301bc-2a0f-4bc0-8c84-4df9244e4fa8',
  'SECRET_FILENAME=b09301bc2a0f4bc0',
  'token_model: gpt-4o-mini',
  'PASSWORD_MIN_LENGTH=12',
  '--- PASS: TestLogin2Factors (0.01s)',
  '{"pass":15,"failed":1}',
  'PWD=/home/ann/shop2',
  'curl -H "Authorization: Bearer $TOKEN" "$BASE/v1/orders"',
  'grep -rn "password" src/api/v1/login.ts',
  "sed -n 's/^API_TOKEN=\\(.*\\)$/\\1/p' .env",
  'docker login -u ci -p "$REGISTRY_TOKEN"',
  'docker run --name login -p 8080:80 shop',
  'postgres://app:${DB_PASSWORD}@db/shop',
  'http://localhost:5173/@vite/client',
  'Never log the API key or the password.',
  'Never use docker login -p in scripts.',
])('leaves %j as it is', (text) => {
  expect(redact(text)).toBe(text);
});

it('knows a changed line by a name on a line that did not change', () => {
  const pair = (value) => `- name: DB_PASSWORD\n  value: ${value}\n`;
  const session = story().edits('deploy.yaml', pair('Hunter2Xy99z'), pair('Hunter3Xy99z')).session();
  expect(JSON.stringify(session)).not.toContain('Xy99z');
});
