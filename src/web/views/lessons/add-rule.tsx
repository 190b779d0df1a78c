import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AddedRule } from '../../../core/api/lessons.ts';
import { consequencesOf } from '../../../core/lesson-words.ts';
import { api } from '../../client/api.ts';
import { Button } from '../../parts/button.tsx';
import { Dialog } from '../../parts/dialog.tsx';
import { LineField } from '../../parts/fields.tsx';
import { act } from '../../state/notice.ts';
import { go, hrefTo, useProject } from '../../state/place.ts';

function outcomeOf({ id, text, history }: AddedRule, typed: string): string {
  if (history.length === 1) return `Added #${id}.`;
  if (text === typed.trim()) return `That is already known as #${id}, and active.`;
  return `Nothing was added: that is already known as #${id}, which reads “${text}”. Edit it to change its words.`;
}

function NewRule({ onClose }: { onClose: () => void }): VNode {
  const project = useProject();
  const [text, setText] = useState('');
  const run = (): Promise<boolean> =>
    act(async () => {
      const rule = await api('POST /v1/lessons', { text, project });
      go(hrefTo('lessons', rule.id));
      return { text: [outcomeOf(rule, text), ...consequencesOf(rule)].join(' ') };
    });
  return (
    <Dialog title="Add a rule" onClose={onClose} confirm={{ label: 'Add', run }}>
      <p class="quiet">
        It is active at once, {project ? `in ${project}` : 'in all projects. For only one, choose that project first'}.
      </p>
      <LineField label="Text" value={text} onChange={setText} />
    </Dialog>
  );
}

export function AddRule(): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button label="Add a rule" shortcut="a" onPress={() => setOpen(true)} />
      {isOpen && <NewRule onClose={() => setOpen(false)} />}
    </>
  );
}
