import { rmSync } from 'node:fs';
import { noticeReply } from '../../agents/hook-protocol.ts';
import { messageOf } from '../../core/errors.ts';
import { countOf } from '../../core/text.ts';
import { readText, writeAtomically } from '../../home/files.ts';
import type { Runtime } from '../runtime.ts';

/**
 * A daemon that is killed cannot say that its guards are off, so the notice lies ready all along. A session that
 * starts and gets no answer shows it, and removes it. It quotes no rule, which leaves `forget` nothing to erase.
 */
export function leaveOffNotice({ store, home, log }: Runtime): void {
  try {
    const count = store.lessons.enforcedCount();
    if (count === 0) return rmSync(home.haltNotice, { force: true });
    const notice = `saidonce: the daemon does not answer, so your ${countOf(count, 'guard is', 'guards are')} off. \`saidonce start\` starts it.`;
    const reply = noticeReply(notice);
    if (readText(home.haltNotice) !== reply) writeAtomically(home.haltNotice, reply);
  } catch (error) {
    log(`The notice that guards are off could not be written: ${messageOf(error)}`);
  }
}
