import { ChevronRight, Copy } from 'lucide-react';
import { type KeyboardEvent, useEffect, useEffectEvent, useId, useState } from 'react';
import { formatJson } from '#shared/json-text.ts';
import { plainText } from '#shared/mongo/bson-text.ts';
import { attempt, copyText, ErrorNotice, formatCount, matchesShortcut, openContextMenu } from '../ui/index.ts';
import { cellLook, lookAt } from './cell-look.ts';
import styles from './document-tree.module.css';
import grid from './grid.module.css';
import type { GridAction } from './props.ts';
import { readCell, type RowSource, useSourceVersion } from './row-source.ts';
import { clamp, destination } from './selection.ts';
import { canOpen, TreeLines } from './tree-lines.ts';
import { useViewport } from './use-viewport.ts';

const indent = 16;

interface TreeProps {
  /** One column of documents. */
  source: RowSource;
  label: string;
  /** Added to the context menu of a document's lines. */
  documentActions?(document: number): GridAction[];
  onReachEnd?(): void;
}

/** Documents as a virtual tree with BSON types. The first starts open. */
export function DocumentTree({ source, label, documentActions, onReachEnd }: TreeProps) {
  useSourceVersion(source);
  const [opened, setOpened] = useState({ source, lines: new TreeLines() });
  const lines = opened.source === source ? opened.lines : new TreeLines();
  const lineCount = lines.count(source.rowCount);
  const view = useViewport(lineCount, 0, {}, onReachEnd);
  const [chosen, choose] = useState(0);
  const active = clamp(chosen, 0, lineCount - 1);
  const activeId = useId();

  const start = lines.at(view.start).document;
  const end = view.end > 0 ? lines.at(view.end - 1).document + 1 : 0;
  useEffect(() => source.show(start, end), [source, start, end]);

  const readDocument = async (row: number) => (await readCell(source, { row, column: 0 })) ?? '{}';
  const change = (edit: (old: TreeLines) => TreeLines) =>
    setOpened((old) => ({ source, lines: edit(old.source === source ? old.lines : new TreeLines()) }));

  async function toggle(line: number) {
    const { document, node, open } = lines.at(line);
    if (node) return change((old) => old.toggled(line));
    const json = open ? undefined : await readDocument(document);
    change((old) => old.withDocument(document, json));
  }

  const openFirst = useEffectEvent(() => attempt(() => toggle(0)));
  const hasDocuments = source.rowCount > 0;
  useEffect(() => {
    if (hasDocuments) openFirst();
  }, [source, hasDocuments]);

  function moveTo(line: number) {
    const target = clamp(line, 0, lineCount - 1);
    choose(target);
    view.reveal(target);
  }

  const copyDocument = async (line: number) => copyText(formatJson(await readDocument(lines.at(line).document)));
  async function copy(line: number) {
    const { node } = lines.at(line);
    if (node) copyText(plainText(node.json, { kind: 'document' }) ?? 'null');
    else await copyDocument(line);
  }

  function openMenu(line: number, at: Parameters<typeof openContextMenu>[0]) {
    choose(line);
    const actions = documentActions?.(lines.at(line).document) ?? [];
    openContextMenu(at, [
      { title: 'Copy value', icon: Copy, shortcut: 'Mod+C', run: () => copy(line) },
      { title: 'Copy document', run: () => copyDocument(line) },
      'separator',
      ...actions.map(({ label: title, ...action }) => ({ title, ...action })),
    ]);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (!hasDocuments) return;
    const is = (shortcut: string) => matchesShortcut(event.nativeEvent, shortcut);
    const { open } = lines.at(active);
    const target = destination(event.key, true, { row: active, column: 0 }, view.pageRows);
    if (is('Mod+C')) attempt(() => copy(active));
    else if (is('Enter') || is(' ') || is(open ? 'ArrowLeft' : 'ArrowRight')) attempt(() => toggle(active));
    else if (is('ArrowLeft')) moveTo(lines.parentOf(active));
    else if (is('ArrowRight') || is('ArrowDown')) moveTo(active + 1);
    else if (is('ArrowUp')) moveTo(active - 1);
    else if (target) moveTo(target.row);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  function drawLine(line: number) {
    const { document, node, open } = lines.at(line);
    const row = source.row(document);
    const shown = node ? cellLook(node.json, 'document') : row && lookAt(row, 0, 'document');
    const level = node?.level ?? 1;
    const opens = !node || canOpen(node.json);
    return (
      <div
        key={line}
        id={line === active ? activeId : undefined}
        role="treeitem"
        aria-level={level}
        aria-expanded={opens ? open : undefined}
        aria-selected={line === active}
        className={styles.line}
        style={{ paddingLeft: 8 + Math.min(level - 1, 24) * indent }}
        onClick={() => {
          choose(line);
          attempt(() => toggle(line));
        }}
        onContextMenu={(event) => openMenu(line, event)}
      >
        <span className={styles.twisty}>{opens && <ChevronRight />}</span>
        <span className={node ? styles.key : styles.number}>{node ? node.key : formatCount(document + 1)}</span>
        <span className={styles.value} data-look={shown?.look} data-type={shown?.type}>
          {open && node ? '' : shown?.text}
        </span>
        <span className={styles.type}>{node ? shown?.type : 'document'}</span>
      </div>
    );
  }

  return (
    <div className={grid.frame}>
      <div className={grid.table}>
        <div
          ref={view.ref}
          role="tree"
          tabIndex={0}
          aria-label={label}
          aria-activedescendant={active >= view.start && active < view.end ? activeId : undefined}
          className={grid.scroller}
          onScroll={view.onScroll}
          onKeyDown={onKeyDown}
          onContextMenu={(event) => event.target === event.currentTarget && hasDocuments && openMenu(active, event)}
        >
          <div style={{ height: view.scrollHeight }}>
            <div className={grid.viewport} style={{ height: Math.min(view.height, view.scrollHeight) }}>
              <div style={{ marginTop: -view.shift }}>
                {Array.from({ length: view.end - view.start }, (_, i) => drawLine(view.start + i))}
              </div>
            </div>
          </div>
        </div>
        {!hasDocuments && <p className={grid.empty}>No documents</p>}
        {source.error && (
          <div className={grid.problem}>
            <ErrorNotice error={source.error} />
          </div>
        )}
      </div>
    </div>
  );
}
