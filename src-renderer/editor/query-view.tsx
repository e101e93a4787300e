import { ChevronDown, Play } from 'lucide-react';
import type { Tab } from '#shared/rpc/tabs.ts';
import { runCommand } from '../app/commands.ts';
import { contributions } from '../app/feature.ts';
import { Divider, FillingPane, Panes, RememberedPane } from '../app/panes.tsx';
import { Boundary, Button, IconButton, lazyView, Menu } from '../ui/index.ts';
import styles from './editor.module.css';
import { queryMenu } from './query-menu.ts';

export const EditorPane = lazyView(async () => (await import('./monaco/editor-pane.tsx')).EditorPane);

export function QueryView({ tab }: { tab: Tab }) {
  const [Results] = contributions('resultsPane');
  return (
    <Panes orientation="vertical">
      <RememberedPane id="editor" defaultSize={316} minSize={64}>
        <EditorPane tab={tab} />
      </RememberedPane>
      <Divider label="Resize the editor" />
      <FillingPane id="results" minSize={120}>
        <Boundary>{Results && <Results tabId={tab.id} />}</Boundary>
      </FillingPane>
    </Panes>
  );
}

export function QueryActions() {
  return (
    <>
      <Button
        className={styles.run}
        variant="primary"
        size="sm"
        icon={Play}
        shortcut="Mod+Enter"
        onPress={() => runCommand('query.run')}
      >
        Run
      </Button>
      <Menu label="Query actions" placement="bottom end" items={queryMenu}>
        <IconButton icon={ChevronDown} label="Query actions" />
      </Menu>
    </>
  );
}
