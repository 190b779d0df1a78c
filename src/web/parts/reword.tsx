import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Lesson } from '../../core/lesson.ts';
import { editLessons } from '../client/edits.ts';
import { Dialog } from './dialog.tsx';
import { LineField } from './fields.tsx';

export function Reword({ lesson, onClose }: { lesson: Lesson; onClose: () => void }): VNode {
  // Taken once, so that a live update can change neither the words being typed nor the lesson that they are for.
  const [{ id, text: before }] = useState(lesson);
  const [text, setText] = useState(before);
  const run = async (): Promise<boolean> => text === before || editLessons(`Reworded #${id}.`, [{ id, text }]);
  return (
    <Dialog title={`Reword #${id}`} onClose={onClose} confirm={{ label: 'Save', run }}>
      <p class="quiet">The agent is told exactly this line.</p>
      <LineField label="Text" value={text} onChange={setText} />
    </Dialog>
  );
}
