import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { api } from '../../client/api.ts';
import { Button } from '../../parts/button.tsx';
import { Dialog } from '../../parts/dialog.tsx';
import { LineField } from '../../parts/fields.tsx';
import { act } from '../../state/notice.ts';
import { go, hrefTo, useProject } from '../../state/place.ts';

function NewRule({ onClose }: { onClose: () => void }): VNode {
  const project = useProject();
  const [text, setText] = useState('');
  const run = (): Promise<boolean> =>
    act(async () => {
      const { id } = await api('POST /v1/lessons', { text, project });
      go(hrefTo('lessons', id));
      return { text: `Added #${id}.` };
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
