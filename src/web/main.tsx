import { render } from 'preact';
import { followChanges } from './client/changes.ts';
import { signInFromLink } from './client/sign-in.ts';
import { App } from './shell/app.tsx';

await signInFromLink();
followChanges();
render(<App />, document.body);

// Pasting a link into a tab that already shows the page changes only the fragment.
addEventListener('hashchange', () => void signInFromLink());
