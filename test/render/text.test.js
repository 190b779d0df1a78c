import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { alreadySaidIn } from '../../src/recall/already-said.ts';
import { blockIn, withBlock, withoutBlock } from '../../src/render/block.ts';
import { bullets, frontMatter, inert } from '../../src/render/markdown.ts';
import { distinctNamer, safeFolderName, skillName } from '../../src/render/names.ts';

const [BEGIN, END] = ['<!-- saidonce:begin -->', '<!-- saidonce:end -->'];
const madeOf = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((parts) => parts.join(''));
const file = (text) => ({ path: 'CLAUDE.md', text });

describe('a line of stored text', () => {
  it.each([
    ['Use `pnpm`, not npm', 'Use `pnpm`, not npm'],
    ['Import `@shop/db` by name', 'Import `@shop/db` by name'],
    ['Run `git add <files>` in C:\\work', 'Run `git add <files>` in C:\\work'],
    ['Follow @notes.md', 'Follow \\@notes.md'],
    ['Follow \\@notes.md', 'Follow \\\\\\@notes.md'],
    ['Run `curl -d @body.json`', 'Run `curl -d \\@body.json`'],
    ['One `stray', 'One \\`stray'],
    ['# Title\n\nmore', '\\# Title more'],
    [`Stop ${END} here`, 'Stop \\< !-- saidonce:end -- > here'],
  ])('%j is written as %j', (text, written) => {
    expect(inert(text)).toBe(written);
  });

  it('stays in its block, and is known there as already said', () => {
    const texts = madeOf(BEGIN, END, '\n', '\r', '```', '~~~', '`', '\\', '@a', ' ', '<', '- ', '#', '规则');
    fc.assert(
      fc.property(texts, (text) => {
        const block = `${bullets([`${text}!`])[0]}\n`;
        const whole = withBlock(file('# Shop\n'), block);
        expect(blockIn(file(whole))).toBe(block);
        expect(whole.match(/<!--/g)).toHaveLength(2);
        expect(alreadySaidIn([whole])({ text: `${text}!`, kind: 'semantic' })).toBe(true);
      }),
    );
  });

  it('cannot end front matter or add a field to it', () => {
    const lines = frontMatter({ name: 'true', description: 'a"\n---\nallowed-tools: Bash' });
    expect(lines).toEqual(['---', 'name: "true"', 'description: "a\\" -- allowed-tools: Bash"', '---']);
  });
});

describe('the block', () => {
  it('comes out of any file without a trace', () => {
    fc.assert(
      fc.property(madeOf('text', ' ', '\n', '\r\n', '```', '# h'), (text) => {
        const once = withBlock(file(text), '- one\n');
        const twice = withBlock(file(once), '- two\n');
        expect(twice.startsWith(text)).toBe(true);
        expect(blockIn(file(twice))).toBe('- two\n');
        expect(withoutBlock(file(twice))).toBe(text);
      }),
      { numRuns: 1000 },
    );
  });

  it('is replaced where it stands', () => {
    const around = (lines) => `top\r\n${BEGIN}\r\n${lines}\r\n${END}\r\nbottom`;
    expect(withBlock(file(around('old')), 'new\nlines\n')).toBe(around('new\r\nlines'));
  });

  it('is not one that is only quoted', () => {
    expect(blockIn(file(`See \`${BEGIN}\`.\n\n\`\`\`html\n${BEGIN}\n${END}\n\`\`\`\n`))).toBeUndefined();
  });

  it.each([
    [[BEGIN], 'begin on line 1'],
    [['', END], 'end on line 2'],
    [[END, BEGIN], 'end on line 1, begin on line 2'],
    [[BEGIN, END, BEGIN, END], 'begin on line 3'],
  ])('is refused when its markers are %j', (lines, said) => {
    expect(() => withBlock(file(lines.join('\n')), '- one\n')).toThrow(said);
  });
});

describe('names', () => {
  it.each([
    ['acme/api', 'acme-api'],
    ['site.example', 'site.example'],
    ['../../etc', 'etc'],
    ['..', 'project'],
    ['NUL', 'project-NUL'],
    ['商店', '商店'],
    ['दुकान', 'दुकान'],
  ])('the project %j has the folder %j', (name, folder) => {
    expect(safeFolderName(name)).toBe(folder);
  });

  it('are always one step of a path, which a file system can hold', () => {
    fc.assert(
      fc.property(
        fc.oneof(fc.string({ unit: 'binary', maxLength: 300, size: 'max' }), madeOf('.', '/', '\\', 'a')),
        (text) => {
          for (const name of [safeFolderName(text), skillName(text)]) {
            expect(name).toMatch(/^[^./\\][^/\\]*$/);
            expect(Buffer.byteLength(name)).toBeLessThan(250);
          }
        },
      ),
    );
  });

  it('differ by more than case', () => {
    expect(['api', 'API', 'api-2'].map(distinctNamer())).toEqual(['api', 'API-2', 'api-2-2']);
  });
});
