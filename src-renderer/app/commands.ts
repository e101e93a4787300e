import { attempt, matchesShortcut, type MenuAction } from '../ui/index.ts';
import { type Command, contributions } from './feature.ts';

export const isEnabled = ({ enabled }: Command): boolean => enabled?.() ?? true;

const commandById = (id: string) => contributions('commands').find((command) => command.id === id);

/** An open dialog or menu has the keyboard to itself. Monaco's find bar only calls itself a dialog. */
const isModal = () => document.querySelector(':is([role=dialog], [role=alertdialog]):not(.monaco-editor *)') !== null;

export function runCommand(id: string): void {
  const command = commandById(id);
  if (command && isEnabled(command)) attempt(command.run);
}

/** For the application menu, which stays in reach while a dialog is open. */
export function runMenuCommand(id: string): void {
  if (!isModal()) runCommand(id);
}

export function commandActions(...ids: string[]): MenuAction[] {
  return ids.flatMap((id) => commandById(id) ?? []).map((command) => ({ ...command, disabled: !isEnabled(command) }));
}

/** A key that something nearer the focus has already handled is left alone. */
export function listenForShortcuts(target: HTMLElement, options?: AddEventListenerOptions): void {
  function onKeyDown(event: KeyboardEvent) {
    if (event.defaultPrevented || event.isComposing) return;
    const command = contributions('commands').find(
      (candidate) => candidate.shortcut && matchesShortcut(event, candidate.shortcut) && isEnabled(candidate),
    );
    if (!command || isModal()) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) attempt(command.run);
  }
  target.addEventListener('keydown', onKeyDown, options);
}

/** Select All takes the text of what has the focus, never the whole window's labels. */
export function confineSelectAll(event: KeyboardEvent): void {
  const { target } = event;
  if (event.defaultPrevented || !matchesShortcut(event, 'Mod+A') || !(target instanceof HTMLElement)) return;
  if (target.matches('input, textarea, .monaco-editor *')) return;
  event.preventDefault();
  if (target !== document.body) getSelection()?.selectAllChildren(target);
}
