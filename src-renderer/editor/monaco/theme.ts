import { readToken, useTheme } from '../../ui/index.ts';
import { editor } from './api.ts';

const colors = {
  focusBorder: '--accent',
  'editor.background': '--bg',
  'editor.foreground': '--text',
  'editor.placeholder.foreground': '--text-faint',
  'editor.selectionBackground': '--selection',
  'editor.inactiveSelectionBackground': '--bg-selected',
  'editor.findMatchBackground': '--selection',
  'editor.findMatchHighlightBackground': '--warning-soft',
  'editor.rangeHighlightBackground': '--bg-hover',
  'editorCursor.foreground': '--accent-text',
  'editorLineNumber.foreground': '--text-faint',
  'editorLineNumber.activeForeground': '--text',
  'editorBracketMatch.background': '--bg-active',
  'editorBracketMatch.border': '--bg-hover',
  'editorError.foreground': '--danger',
  'editorWarning.foreground': '--warning',
  'editorWidget.background': '--bg-raised',
  'editorWidget.border': '--border-strong',
  'editorHoverWidget.border': '--border-strong',
  'editorSuggestWidget.selectedBackground': '--bg-selected',
  'editorSuggestWidget.selectedForeground': '--text',
  'editorSuggestWidget.selectedIconForeground': '--accent-text',
  'editorSuggestWidget.highlightForeground': '--accent-text',
  'editorSuggestWidget.focusHighlightForeground': '--accent-text',
  'input.background': '--bg',
  'input.border': '--border-strong',
  'list.hoverBackground': '--bg-hover',
  'textLink.foreground': '--accent-text',
  'scrollbarSlider.background': '--border-strong',
  'scrollbarSlider.hoverBackground': '--color-gray',
};

function paint() {
  const syntax = ['keyword', 'string', 'number', 'name', 'comment'];
  editor.defineTheme('candor', {
    base: useTheme.getState() === 'dark' ? 'vs-dark' : 'vs',
    inherit: false,
    rules: [
      { token: '', foreground: readToken('--text'), background: readToken('--bg') },
      ...syntax.map((token) => ({ token, foreground: readToken(`--syntax-${token}`) })),
    ],
    colors: Object.fromEntries(Object.entries(colors).map(([part, token]) => [part, readToken(token)])),
  });
  editor.setTheme('candor');
}

export function followTheme(): void {
  paint();
  useTheme.subscribe(paint);
}
