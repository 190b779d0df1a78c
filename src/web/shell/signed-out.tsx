import type { VNode } from 'preact';
import { refusal } from '../client/sign-in.ts';
import { Empty } from '../parts/layout.tsx';
import { useCell } from '../state/cell.ts';

export function SignedOut(): VNode {
  const reason = useCell(refusal) ?? 'A sign-in lasts until the daemon stops.';
  return (
    <main class="signed-out">
      <img src="/icon.svg" alt="" width={48} height={48} />
      <Empty title="Sign in from your terminal" text={`${reason} Run \`saidonce ui\` for a new link.`} />
    </main>
  );
}
