/**
 * What a piece of a fold depends on, by name. Two pieces must be folded together when one seeks a name that the other
 * offers. To share a name is to do both. A tie too many costs only time; one too few leaves a lesson stale.
 */
export interface Tie {
  side: 'offers' | 'seeks' | 'shares';
  name: string;
}

export const offers = (name: string): Tie => ({ side: 'offers', name });
export const seeks = (name: string): Tie => ({ side: 'seeks', name });
export const shares = (name: string): Tie => ({ side: 'shares', name });

/** The names that a change outside the findings offers, to have those that seek them folded again. */
export const NAMES = {
  /** By id or alias: what the journal and the hooks say of it. */
  lesson: (id: number): string => `lesson ${id}`,
  /** How the calls with a signature went, and when their sessions ended. */
  trial: (signature: string): string => `trial ${signature}`,
  /** When a session ended. */
  end: (session: string): string => `end ${session}`,
  /** How the sessions went for the rules that are judged by a check. */
  checks: 'checks',
  newSession: 'new session',
  /** A new session that did not begin after all the others. */
  earlierSession: 'earlier session',
};
