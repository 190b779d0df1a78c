// The worker thread's entry, which lists the features that have tasks.
import { fileTasks } from './files/tasks.ts';
import { forgettingTasks } from './forgetting/tasks.ts';
import { guardTasks } from './guards/tasks.ts';
import { healthTasks } from './health/tasks.ts';
import { historyTasks } from './history/tasks.ts';
import { learningTasks } from './learning/tasks.ts';
import { lessonTasks } from './lessons/tasks.ts';
import { reflectionTasks } from './reflection/tasks.ts';
import { sessionTasks } from './sessions/tasks.ts';
import { serveTasks } from './tasks/serve.ts';

const FEATURES = [
  fileTasks,
  forgettingTasks,
  guardTasks,
  healthTasks,
  historyTasks,
  learningTasks,
  lessonTasks,
  reflectionTasks,
  sessionTasks,
];

await serveTasks(FEATURES.flatMap((tasks) => Object.values(tasks)));
