import { mkdirSync, statSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { hashOf } from '../../src/core/hash.ts';
import { openSqlite } from '../../src/home/sqlite.ts';
import { MIGRATIONS, migrate } from '../../src/store/migrate.ts';
import { packs } from '../../src/store/migrations/010-packs.ts';
import { unpacked } from '../../src/store/packs.ts';
import { openOrRecover } from '../../src/store/recovery.ts';
import { openStore } from '../../src/store/store.ts';
import { sandbox } from '../support/sandbox.js';

function emptyHome() {
  const box = sandbox();
  mkdirSync(box.home.folder);
  return box;
}

const bodyOf = (id, text) => JSON.stringify({ id, uuid: id, kind: 'reply', text });
const storedIn = (store, file) => store.events.ofFile(file).map(({ id, form, body }) => ({ id, form, body }));

it('holds exactly the bodies of its events, whatever is done to them', () => {
  const { home } = emptyHome();
  const [store, db] = [openStore(home.database), openSqlite(home.database)];
  const file = fc.constantFrom(1, 2);
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constant('long '.repeat(5000)));
  const some = fc.array(fc.tuple(fc.constantFrom('a', 'id', '$&', 'é🌸', '"', 'b:1'), text), { maxLength: 6 });
  const step = fc.tuple(fc.constantFrom('add', 'add', 'thin', 'erase', 'drop'), file, some);

  fc.assert(
    fc.property(fc.array(step, { maxLength: 12 }), (steps) => {
      db.exec('DELETE FROM events; DELETE FROM packs');
      const model = { 1: new Map(), 2: new Map() };
      const copiesOf = (id) => Object.values(model).flatMap((events) => events.get(id) ?? []);
      for (const [action, file, texts] of steps) {
        const bodies = texts.map(([id, text]) => [id, text || action === 'add' ? bodyOf(id, text) : null]);
        if (action === 'add')
          store.events.add(
            file,
            bodies.map(([id, body]) => [id, 0, body]),
          );
        if (action === 'thin') store.events.thin(bodies.map(([id, body]) => ({ file, id, body })));
        if (action === 'erase') store.events.erase(new Map(bodies));
        if (action === 'drop') store.events.dropAll(file, 0, 1);

        const own = model[file];
        for (const [id, body] of bodies) {
          const erased = copiesOf(id).find(({ form }) => form === 'erased');
          if (action === 'add') own.set(id, { id, form: 'whole', body, ...erased });
          if (action === 'thin' && own.has(id) && own.get(id).form !== 'erased')
            own.set(id, { id, form: 'thinned', body });
          if (action === 'erase') for (const copy of copiesOf(id)) Object.assign(copy, { form: 'erased', body });
        }
        if (action === 'drop') for (const { id, form } of own.values()) if (form !== 'erased') own.delete(id);
      }
      const expected = [1, 2].map((each) => [...model[each].values()]);
      expect([1, 2].map((each) => storedIn(store, each))).toEqual(expected);
      const lines = db.prepare('SELECT lines FROM packs').pluck().all().flatMap(unpacked);
      expect(lines.filter(({ length }) => length > 0)).toHaveLength(expected.flat().filter(({ body }) => body).length);
    }),
    { seed: 1, numRuns: 150 },
  );
  store.close();
  db.close();
});

it('is seen through by the tests that look for forgotten text, in the log and in a pack of many pages', () => {
  const box = emptyHome();
  const store = openStore(box.home.database);
  const noise = Array.from({ length: 2000 }, (_, index) => hashOf(String(index))).join(' ');
  store.events.add(1, [['first', 0, bodyOf('first', `${noise} zanzibar`)]]);
  store.erasure.scrub();
  store.events.add(2, [['second', 0, bodyOf('second', 'timbuktu timbuktu')]]);
  store.events.erase(new Map([['second', null]]));
  expect([box.filesHolding('zanzibar'), box.filesHolding('timbuktu')]).toEqual([['saidonce.db'], ['saidonce.db-wal']]);

  store.events.erase(new Map([['first', null]]));
  store.erasure.scrub();
  expect(box.filesHolding(/zanzibar|timbuktu/)).toEqual([]);
  store.close();
});

it('keeps what a rescue brought whole, and no line that `forget` could not reach', () => {
  const box = emptyHome();
  let store = openStore(box.home.database);
  const rowsOf = (...ids) => ids.map((id) => [id, 0, bodyOf(id, id.toUpperCase())]);
  for (const [file, ids] of [['kept', 'orphan'], ['garbled'], ['lost']].entries())
    store.events.add(file, rowsOf(...ids));
  store.close();
  box.sql(`
    DELETE FROM events WHERE id = 'orphan';
    UPDATE packs SET lines = substr(lines, 1, 9) WHERE file = 1;
    DELETE FROM packs WHERE file = 2;
    REPLACE INTO meta VALUES ('rescued', '')`);
  store = openOrRecover(box.home.database);
  store.events.add(3, rowsOf('later'));
  store.redactAgain();
  const bodies = [0, 1, 2, 3].flatMap((file) => storedIn(store, file)).map(({ body }) => body && JSON.parse(body).text);
  expect([bodies, box.filesHolding('ORPHAN')]).toEqual([['KEPT', null, null, 'LATER'], []]);
  store.close();
});

/** A database of the format before, with every form of event. */
function unpackedHome() {
  const box = emptyHome();
  const events = Array.from({ length: 3000 }, (_, index) => {
    const id = hashOf(String(index));
    const body = index % 7 === 0 ? null : bodyOf(id, `Step ${index} of the déploiement\n`.repeat(40));
    return { id, form: body ? ['whole', 'thinned', 'erased'][index % 3] : 'erased', body };
  });
  const db = openSqlite(box.home.database);
  migrate(db, MIGRATIONS.slice(0, MIGRATIONS.indexOf(packs)));
  const insert = db.prepare('INSERT INTO events (file, id, position, form, body) VALUES (1, @id, 0, @form, @body)');
  db.transaction(() => events.map((event) => insert.run(event)))();
  db.exec(`INSERT INTO passages VALUES (1, 1, '${events[3].id}', '', 'agent', 'reply', 1, 1, NULL)`);
  db.close();
  return { ...box, events, size: statSync(box.home.database).size };
}

function expectPacked({ home, events, size }) {
  const store = openStore(home.database);
  expect(storedIn(store, 1)).toEqual(events);
  expect(store.passages.ofSession(0)).toMatchObject([{ file: 1, event: events[3].id }]);
  expect(statSync(home.database).size).toBeLessThan(size / 4);
  store.close();
}

it('packs the events of an earlier release, and gives their room back', () => expectPacked(unpackedHome()));

it('loses none of them when the disk fills up halfway', () => {
  const box = unpackedHome();
  const db = openSqlite(box.home.database);
  db.pragma(`max_page_count = ${box.size / 4096 + 35}`);
  expect(() => migrate(db)).toThrow('disk is full');
  db.close();
  expectPacked(box);
});
