import { Boundary } from '../ui/index.ts';
import { contributions, type StatusItem } from './feature.ts';
import styles from './window.module.css';

function Side({ side }: Pick<StatusItem, 'side'>) {
  const items = contributions('statusItems').filter((item) => item.side === side);
  return (
    <div>
      {items.map(({ View }, index) => (
        <Boundary key={index} inline>
          <View />
        </Boundary>
      ))}
    </div>
  );
}

export function StatusBar() {
  return (
    <footer className={styles.status} aria-label="Status">
      <Side side="left" />
      <Side side="right" />
    </footer>
  );
}
