/** A shortcut is written `Mod+Shift+P`. `Mod` is Command on macOS and Control elsewhere. */
export const isMac = navigator.userAgent.includes('Macintosh');

const labels: Record<string, string> = isMac
  ? { Mod: '⌘', Ctrl: '⌃', Shift: '⇧', Alt: '⌥', Escape: 'Esc' }
  : { Mod: 'Ctrl', Escape: 'Esc' };

export function shortcutKeys(shortcut: string): string[] {
  return shortcut.split('+').map((key) => labels[key] ?? key);
}

/** With Option held, or on a layout without Latin letters, only the key's position names its letter. */
function keyOf(event: KeyboardEvent): string {
  const isPlain = /^[ -~]+$/.test(event.key);
  return (isPlain ? event.key : event.code.replace('Key', '')).toLowerCase();
}

export function matchesShortcut(event: KeyboardEvent, shortcut: string): boolean {
  const keys = shortcut
    .toLowerCase()
    .replace('mod', isMac ? 'meta' : 'ctrl')
    .split('+');
  return (
    keyOf(event) === keys.at(-1) &&
    event.metaKey === keys.includes('meta') &&
    event.ctrlKey === keys.includes('ctrl') &&
    event.shiftKey === keys.includes('shift') &&
    event.altKey === keys.includes('alt')
  );
}
