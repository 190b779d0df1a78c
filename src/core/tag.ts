const TAG = /\[#(\d+)\]/g;

/** Marks injected text, so that it is recognised when the agent repeats it. */
export const tagOf = (lessonId: number): string => `[#${lessonId}]`;

export const taggedIds = (text: string): number[] => [...text.matchAll(TAG)].map(([, id]) => Number(id));
