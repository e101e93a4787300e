import { useActiveConnection } from '../connections/store.ts';
import { attempt, Kbd } from '../ui/index.ts';
import { commandActions } from './commands.ts';
import logo from './logo.svg';
import styles from './window.module.css';

/** What the middle pane shows with no tab open. */
export function Welcome() {
  const connection = useActiveConnection();
  const first = connection ? 'query.new' : 'connection.sample';
  return (
    <div className={styles.welcome}>
      <img src={logo} alt="" width={44} height={44} />
      <h2>{connection ? 'No tab is open' : 'Welcome to Candor'}</h2>
      <p>
        {connection
          ? 'Start a query, or open a table from the sidebar.'
          : 'Connect to a database, or drop a file here.'}
      </p>
      <div>
        {commandActions(first, 'connection.new', 'file.open', 'palette.open').map(
          ({ title, icon: Icon, shortcut, run }) => (
            <button key={title} type="button" onClick={() => attempt(run)}>
              {Icon && <Icon />}
              <span>{title}</span>
              {shortcut && <Kbd shortcut={shortcut} />}
            </button>
          ),
        )}
      </div>
    </div>
  );
}
