import { messageOf } from '../../core/errors.ts';
import { CODE_FRAGMENT, PAGE_ROUTES } from '../../core/page.ts';
import { Cell } from '../state/cell.ts';
import { replacePlace } from '../state/place.ts';
import { send, token } from './api.ts';

/** Why the last link did not work. */
export const refusal = new Cell<string | undefined>(undefined);

/** Spends the code in the address, if there is one, and leaves no trace of it in the browser's history. */
export async function signInFromLink(): Promise<void> {
  if (!location.hash.startsWith(CODE_FRAGMENT)) return;
  const secret = location.hash.slice(CODE_FRAGMENT.length);
  replacePlace('#/overview');
  try {
    const response = await send({ method: 'POST', url: PAGE_ROUTES.signIn }, { secret });
    token.value = (await response.json()).token;
    refusal.value = undefined;
  } catch (error) {
    refusal.value = messageOf(error);
  }
}
