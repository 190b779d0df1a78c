import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Asked } from '../client/use-api.ts';
import { numberText, StoredText } from './prose.tsx';

export function Failure({ text }: { text: string }): VNode {
  return (
    <div class="callout bad" role="alert">
      <p>
        <StoredText text={text} />
      </p>
    </div>
  );
}

export function Loaded<Data>({ asked, children }: { asked: Asked<Data>; children: (data: Data) => VNode }): VNode {
  if (asked.data !== undefined) return children(asked.data);
  return asked.error === undefined ? <p class="loading">Loading…</p> : <Failure text={asked.error} />;
}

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
export function Empty({ title, text, children }: { title: string; text: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p>
        <StoredText text={text} />
      </p>
      {children}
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

export type Fact = [label: string, value: VNode | string | false | null | undefined];

/** Labelled values. Those without a value are left out. */
export function FactList({ facts }: { facts: Fact[] }): VNode {
  return (
    <dl class="facts">
      {facts.map(
        ([label, value]) =>
          value && (
            <div>
              <dt>{label}</dt>
              <dd>{typeof value === 'string' ? <StoredText text={value} /> : value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** The first cell of each row names it, and the others are figures. */
export function Table({ head, rows }: { head: string[]; rows: ComponentChildren[][] }): VNode {
  return (
    <div class="table">
      <table>
        <thead>
          <tr>
            {head.map((title) => (
              <th scope="col">{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, ...cells]) => (
            <tr>
              <th scope="row">{name}</th>
              {cells.map((cell) => (
                <td>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A list that shows its first few items until more are asked for. */
export function Abridged({ kind, shown = 5, children }: { kind: string; shown?: number; children: VNode[] }): VNode {
  const [isOpen, setOpen] = useState(false);
  const hidden = children.length - shown;
  return (
    <>
      <ul class={kind}>{isOpen || hidden < 2 ? children : children.slice(0, shown)}</ul>
      {hidden >= 2 && (
        <button type="button" class="more" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'Show fewer' : `Show ${numberText(hidden)} more`}
        </button>
      )}
    </>
  );
}
