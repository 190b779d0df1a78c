import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { LessonEdit } from '../../../core/api/steering.ts';
import type { Lesson } from '../../../core/lesson.ts';
import { editLessons } from '../../client/edits.ts';
import { Button } from '../../parts/button.tsx';
import { Forget } from '../../parts/forget.tsx';
import { Reword } from '../../parts/reword.tsx';

export function LessonActions({ lesson }: { lesson: Lesson }): VNode {
  const { id, pinned, status, scope, project, source } = lesson;
  const [isRewording, setRewording] = useState(false);
  const edit = (done: string, change: LessonEdit) => () => editLessons(`#${id} ${done}.`, [{ id, ...change }]);
  return (
    <div class="actions">
      {!source && <Button label="Edit" shortcut="e" onPress={() => setRewording(true)} />}
      <Button
        label={pinned ? 'Unpin' : 'Pin'}
        shortcut="p"
        onPress={edit(pinned ? 'is unpinned' : 'is pinned', { pinned: !pinned })}
      />
      {status !== 'active' && <Button label="Make active" onPress={edit('is active', { status: 'active' })} />}
      {status !== 'rejected' && <Button label="Drop" onPress={edit('is dropped', { status: 'rejected' })} />}
      {scope === 'project' && <Button label="Make global" onPress={edit('is for all projects', { scope: 'global' })} />}
      {scope === 'global' && project && (
        <Button label="Limit to its project" onPress={edit(`is only for ${project}`, { scope: 'project' })} />
      )}
      <Forget name={`#${id}`} subject={{ lesson: id }} />
      {isRewording && <Reword lesson={lesson} onClose={() => setRewording(false)} />}
    </div>
  );
}
