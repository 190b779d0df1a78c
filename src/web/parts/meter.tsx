import type { VNode } from 'preact';

/** Draws a share from 0 to 1, whose figure stands beside it in words. `aim` is marked on the track. */
export function Meter({ share, aim }: { share: number; aim?: number }): VNode {
  return (
    <div class="meter" aria-hidden="true">
      <div style={{ width: `${Math.min(1, share) * 100}%` }} />
      {aim !== undefined && <i style={{ left: `${aim * 100}%` }} />}
    </div>
  );
}
