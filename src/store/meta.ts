import { Subject } from './sql.ts';

/** Single values that belong to no other table. */
export class Meta extends Subject {
  get(name: string): string | undefined {
    return this.sql.value('SELECT value FROM meta WHERE name = ?', name);
  }

  remove(name: string): void {
    this.sql.run('DELETE FROM meta WHERE name = ?', name);
  }

  set(name: string, value: string): void {
    this.sql.run('REPLACE INTO meta (name, value) VALUES (?, ?)', name, value);
  }
}
