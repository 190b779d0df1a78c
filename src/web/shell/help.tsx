import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../parts/button.tsx';
import { Dialog } from '../parts/dialog.tsx';

const KEYS: [keys: string[], does: string][] = [
  [['1–6'], 'Go to a view'],
  [['/'], 'Search the lessons'],
  [['j', 'k'], 'Next and previous in a list, or in the review'],
  [['[', ']'], 'Previous and next page'],
  [['Esc'], 'Close the details, or leave the search'],
  [['a'], 'Add a rule'],
  [['e', 'p'], 'Edit or pin the open lesson'],
  [['y', 'n'], 'Yes or no, in the review'],
  [['g', 'b'], 'Keep for all projects, or keep both, in the review'],
  [['u'], 'Undo what you just did'],
  [['←', '→'], 'Choose a week in a chart'],
];

export function Help(): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button label="Keys" shortcut="?" onPress={() => setOpen(true)} />
      {isOpen && (
        <Dialog title="Keys" onClose={() => setOpen(false)}>
          <dl class="facts">
            {KEYS.map(([keys, does]) => (
              <div key={does}>
                <dt class="ids">
                  {keys.map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </dt>
                <dd>{does}</dd>
              </div>
            ))}
          </dl>
        </Dialog>
      )}
    </>
  );
}
