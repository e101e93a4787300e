import { type CSSProperties, type KeyboardEvent, useRef } from 'react';
import { flushSync } from 'react-dom';
import type { Cell } from '#shared/result.ts';
import { matchesShortcut } from '../ui/index.ts';
import styles from './grid.module.css';

export type Step = 'left' | 'right' | 'down';

interface EditorProps {
  label: string;
  value: Cell;
  /** The key that opened the editor, which replaces the value. */
  typed?: string;
  style: CSSProperties;
  /** `text` is undefined if the value stays as it is. `refocus` is false if the focus has already gone elsewhere. */
  onClose(text: string | undefined, refocus: boolean, step?: Step): void;
}

/** A text area turns CRLF into LF, so a value that used CRLF throughout gets it back. */
function withLineEnds(text: string, like: Cell): string {
  return like?.includes('\r\n') && !/(?<!\r)\n/.test(like) ? text.replaceAll('\n', '\r\n') : text;
}

export function CellEditor({ label, value, typed, style, onClose }: EditorProps) {
  const touched = useRef(typed !== undefined);
  const closed = useRef(false);

  function close(text: string | undefined, refocus: boolean, step?: Step) {
    if (closed.current) return;
    closed.current = true;
    const edited = touched.current && text !== undefined ? withLineEnds(text, value) : undefined;
    onClose(edited === value ? undefined : edited, refocus, step);
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    const { key, shiftKey, currentTarget } = event;
    if (event.nativeEvent.isComposing) return;
    // The command that saves gets the key next, and finds this value among the changes.
    if (matchesShortcut(event.nativeEvent, 'Mod+S')) return flushSync(() => close(currentTarget.value, true));
    if (key === 'Escape') close(undefined, true);
    else if (key === 'Enter' && !shiftKey) close(currentTarget.value, true, 'down');
    else if (key === 'Tab') close(currentTarget.value, true, shiftKey ? 'left' : 'right');
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <textarea
      autoFocus
      aria-label={label}
      className={styles.editor}
      style={style}
      spellCheck={false}
      defaultValue={typed ?? value ?? ''}
      placeholder={value === null ? 'NULL' : undefined}
      onFocus={({ currentTarget: area }) => area.setSelectionRange(typed?.length ?? 0, area.value.length)}
      onInput={() => (touched.current = true)}
      onKeyDown={onKeyDown}
      onBlur={({ currentTarget }) => document.hasFocus() && close(currentTarget.value, false)}
    />
  );
}
