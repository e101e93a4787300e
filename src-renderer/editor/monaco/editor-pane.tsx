import { useLayoutEffect, useRef } from 'react';
import type { Tab } from '#shared/rpc/tabs.ts';
import { usePreference } from '../../app/store.ts';
import { useConnection } from '../../connections/store.ts';
import { Button, ErrorState, Loading, openContextMenu, useAsync } from '../../ui/index.ts';
import { useEditor } from '../actions.ts';
import { ProblemBar } from '../checks/problem-bar.tsx';
import styles from '../editor.module.css';
import { clipboardMenu, queryMenu } from '../query-menu.ts';
import { editor } from './api.ts';
import { loadDocument, loadedDocument, type QueryDocument } from './document.ts';
import { createHandle } from './handle.ts';
import { sharedEditor } from './instance.ts';
import { checkWhileTyping } from './live-checks.ts';
import { highlightStatement, markFailures } from './run-marks.ts';

/** The editor takes the focus when it appears, unless the person is using the keyboard somewhere else. */
const mayTakeFocus = () =>
  !document.activeElement?.matches('input, textarea, [role=dialog] *, [role=tab]:focus-visible');

function show(query: QueryDocument, container: HTMLElement): () => void {
  const { element, view } = sharedEditor();
  const { engine, model } = query;
  container.append(element);
  editor.setModelLanguage(model, engine);
  view.setModel(model);
  view.updateOptions({
    placeholder: engine === 'mongodb' ? 'Type find or aggregate to start an envelope' : 'Write a query',
  });
  view.layout();
  view.restoreViewState(query.viewState);
  if (mayTakeFocus()) view.focus();
  const stops = [highlightStatement, markFailures, checkWhileTyping].map((follow) => follow(view, query));
  useEditor.setState({ editor: createHandle(view, query) });
  return () => {
    useEditor.setState({ editor: undefined });
    for (const stop of stops) stop();
    query.viewState = view.saveViewState();
    view.setModel(null);
  };
}

function Editor({ query }: { query: QueryDocument }) {
  const container = useRef<HTMLDivElement>(null);
  const engine = useConnection(query.connection?.id)?.address.engine;
  const wraps = usePreference('editor.wrap', false);
  useLayoutEffect(() => show(query, container.current!), [query, engine]);
  useLayoutEffect(() => sharedEditor().view.updateOptions({ wordWrap: wraps ? 'on' : 'off' }), [wraps]);
  return (
    <>
      <div
        ref={container}
        className={styles.editor}
        onContextMenu={(event) => openContextMenu(event, [...queryMenu(), 'separator', ...clipboardMenu()])}
      />
      <ProblemBar />
    </>
  );
}

export function EditorPane({ tab }: { tab: Tab }) {
  const query = loadedDocument(tab.id);
  const { error, reload } = useAsync(async () => query ?? loadDocument(tab.id), [tab.id]);
  if (query) return <Editor query={query} />;
  if (!error) return <Loading />;
  return (
    <ErrorState
      title="The text could not be loaded"
      error={error}
      actions={<Button onPress={reload}>Try again</Button>}
    />
  );
}
