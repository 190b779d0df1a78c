// The least that any reader of transcripts must do, in the fastest way that we know.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const folder = process.argv[2];
for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((each) =>
  each.endsWith('.jsonl'),
)) {
  const bytes = readFileSync(join(folder, name));
  for (let start = 0, end; start < bytes.length; start = end + 1) {
    end = bytes.indexOf(10, start);
    if (end < 0) end = bytes.length;
    if (end > start + 1) JSON.parse(bytes.toString('utf8', start, end));
  }
}
