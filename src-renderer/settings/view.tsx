import type { Tab } from '#shared/rpc/tabs.ts';
import { contributions } from '../app/feature.ts';
import { useApp } from '../app/store.ts';
import { Boundary } from '../ui/index.ts';
import styles from './layout.module.css';
import { openSettings } from './open.ts';

export function SettingsView({ tab }: { tab: Tab }) {
  const version = useApp((state) => state.version);
  const sections = contributions('settings');
  const current = sections.find(({ id }) => id === tab.state) ?? sections[0]!;
  return (
    <div className={styles.settings}>
      <nav aria-label="Settings">
        {sections.map(({ id, title, icon: Icon }) => (
          <button key={id} type="button" aria-current={id === current.id} onClick={() => openSettings(id)}>
            <Icon />
            {title}
          </button>
        ))}
        <p>Candor {version}</p>
      </nav>
      <section key={current.id} aria-label={current.title} tabIndex={0}>
        <div>
          <h2>{current.title}</h2>
          <Boundary>
            <current.View />
          </Boundary>
        </div>
      </section>
    </div>
  );
}
