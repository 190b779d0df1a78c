/** Several detectors ask the same of one call or session. The answer is worked out once, and freed with its subject. */
export function once<Subject extends object, Answer>(
  answer: (subject: Subject) => Answer,
): (subject: Subject) => Answer {
  const known = new WeakMap<Subject, { value: Answer }>();
  return (subject) => {
    const entry = known.get(subject) ?? { value: answer(subject) };
    known.set(subject, entry);
    return entry.value;
  };
}
