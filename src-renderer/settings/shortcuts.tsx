import { contributions } from '../app/feature.ts';
import { Kbd } from '../ui/index.ts';
import { shortcutKeys } from '../ui/shortcut.ts';
import styles from './layout.module.css';
import { SettingsGroup } from './layout.tsx';

export function Shortcuts() {
  const commands = contributions('commands').filter(({ shortcut }) => shortcut);
  const menus = Map.groupBy(commands, ({ menu }) => menu ?? 'Other');
  return [...menus].map(([menu, listed]) => (
    <SettingsGroup key={menu} title={menu}>
      {listed.map(({ id, title, shortcut = '' }) => (
        <p key={id} className={styles.shortcut}>
          {title.replace('…', '')}
          <span className="visually-hidden">{shortcutKeys(shortcut).join(' ')}</span>
          <Kbd shortcut={shortcut} />
        </p>
      ))}
    </SettingsGroup>
  ));
}
