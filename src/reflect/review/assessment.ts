import type { Finding } from '../../core/finding.ts';
import type { Session } from '../../core/session.ts';
import type { Cited, Grounds } from './citations.ts';

/** What an item is read in the light of. */
export interface ItemContext {
  session: Session;
  grounds: Grounds;
  /** What the detectors found in the session. */
  detected: Finding[];
}

/** What an item may be stored as. */
export type Accepted = Pick<
  Finding,
  'key' | 'text' | 'detail' | 'tags' | 'files' | 'commands' | 'cues' | 'snippet' | 'check'
> &
  Partial<Pick<Finding, 'events'>> & {
    /** The citation that is shown as its evidence. */
    cited: Cited;
    /** Why it awaits review. Without a doubt, every word of it comes from the user or from calls that were made. */
    doubt?: string;
  };

export type Assessment = Accepted | { dropped: string } | { known: string };

export const REFUSED = { dropped: 'a call that was refused gets no remedy' };
