import { create } from 'zustand';

export type ThemeChoice = 'system' | 'light' | 'dark';

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
let choice: ThemeChoice = 'system';

/** The theme on screen. The tokens have already changed when it does. */
export const useTheme = create<'light' | 'dark'>(() => 'light');

export function applyTheme(next: ThemeChoice): void {
  choice = next;
  const system = systemIsDark.matches ? 'dark' : 'light';
  const theme = choice === 'system' ? system : choice;
  document.documentElement.dataset.theme = theme;
  useTheme.setState(theme, true);
}

systemIsDark.addEventListener('change', () => applyTheme(choice));

/** The present value of a token such as `--chart-1`, for what draws outside CSS. */
export function readToken(name: string): string {
  const value = getComputedStyle(document.documentElement).getPropertyValue(name).trim();
  // The build shortens #ffffff to #fff, which Monaco refuses.
  return /^#[\da-f]{3,4}$/.test(value) ? value.replaceAll(/[\da-f]/g, '$&$&') : value;
}
