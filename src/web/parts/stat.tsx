import type { ComponentChildren, VNode } from 'preact';

interface Props {
  label: string;
  figure: string;
  note: string;
  href?: string;
  children?: ComponentChildren;
}

export function Stat({ label, figure, note, href, children }: Props): VNode {
  const content = (
    <>
      <span class="stat-label">{label}</span>
      <strong>{figure}</strong>
      {children}
      <span class="meta">{note}</span>
    </>
  );
  return href ? (
    <a class="card stat" href={href}>
      {content}
    </a>
  ) : (
    <div class="card stat">{content}</div>
  );
}
