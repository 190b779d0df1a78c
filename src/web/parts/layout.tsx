import type { ComponentChildren, VNode } from 'preact';
import { StoredText } from './prose.tsx';

interface Titled {
  title: string;
  note?: string;
  action?: ComponentChildren;
  children?: ComponentChildren;
}

export function Page({ title, note, action, children }: Titled): VNode {
  return (
    <>
      <header class="page-head">
        <div>
          <h1>{title}</h1>
          <p class="quiet">{note}</p>
        </div>
        {action}
      </header>
      {children}
    </>
  );
}

export function Panel({ title, note, action, children }: Titled): VNode {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {action}
      </header>
      {note && <p class="note">{note}</p>}
      {children}
    </section>
  );
}

/** A part of a card. */
export function Section({ title, children }: Pick<Titled, 'title' | 'children'>): VNode {
  return (
    <section class="section" aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

/** Says why there is nothing to show, and what would change that. */
export function Empty({ title, text }: { title: string; text: string }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p>
        <StoredText text={text} />
      </p>
    </div>
  );
}

export function Callout({ text, children }: { text: string; children?: ComponentChildren }): VNode {
  return (
    <div class="callout">
      <p>
        <StoredText text={text} />
      </p>
      {children}
    </div>
  );
}
