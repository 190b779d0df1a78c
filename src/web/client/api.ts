import type { Api } from '../../core/api/index.ts';
import { type ApiRequest, requestFor } from '../../core/api/request.ts';
import { Problem } from '../../core/errors.ts';
import { Cell } from '../state/cell.ts';

const STORED_AS = 'token';

/** Null when signed out. Unlike a cookie, local storage is not shared with other ports. */
export const token = new Cell(localStorage.getItem(STORED_AS));
token.watch(() => (token.value ? localStorage.setItem(STORED_AS, token.value) : undefined));
addEventListener('storage', () => (token.value = localStorage.getItem(STORED_AS)));

/** Throws a `Problem` unless the daemon answers with success. */
export async function send(
  { method, url, body }: ApiRequest,
  { secret = token.value, signal }: { secret?: string | null; signal?: AbortSignal } = {},
): Promise<Response> {
  const headers = { authorization: `Bearer ${secret}` };
  const response = await fetch(url, { method, body, headers, signal }).catch(() => {
    throw new Problem('no_daemon', 'The daemon does not answer. `saidonce start` starts it.');
  });
  if (response.ok) return response;
  if (response.status === 401 && secret === token.value) token.value = null;
  const { code, message } = await response.json().catch(() => ({ code: 'refused', message: response.statusText }));
  throw new Problem(code, message, response.status);
}

export const api: Api = async (route, input) => (await send(requestFor(route, input))).json();
