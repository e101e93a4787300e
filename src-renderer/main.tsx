import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import './ui/tokens.css';
import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { errorOf } from './api.ts';
import { type Feature, registerFeatures } from './app/feature.ts';
import { confineSelectAll, listenForShortcuts } from './app/commands.ts';
import { WhileHosted } from './app/host-lost.tsx';
import { start } from './app/start.ts';
import { Window } from './app/window.tsx';
import { ErrorState } from './ui/index.ts';

registerFeatures(
  Object.values(import.meta.glob<Feature>(['./*/feature.{ts,tsx}', '!./app/*'], { eager: true, import: 'feature' })),
);

const container = document.querySelector<HTMLElement>('#root')!;
const root = createRoot(container);
// Components may keep a key from rising past React's container, and with the focus nowhere it never passes through it.
for (const target of [container, document.body]) {
  listenForShortcuts(target);
  target.addEventListener('keydown', confineSelectAll);
}

start().then(
  () =>
    root.render(
      <WhileHosted>
        <Window />
      </WhileHosted>,
    ),
  (error: unknown) => root.render(<ErrorState title="Candor could not start" error={errorOf(error)} />),
);
