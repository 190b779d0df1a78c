/** What `ui`, the page and the daemon agree on. These routes are the page's own, and no part of the public API. */
export const PAGE_ROUTES = { code: '/ui/code', signIn: '/ui/sign-in', changes: '/ui/changes' };

/** A sign-in code follows this in the link. Being a fragment, it is sent to no server by the browser itself. */
export const CODE_FRAGMENT = '#code=';

export const CODE_MINUTES = 2;
