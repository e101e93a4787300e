import { listenForShortcuts } from '../../app/commands.ts';
import { readToken } from '../../ui/index.ts';
import { editor } from './api.ts';
import { guardEnter, registerCompletion } from './completion.ts';
import { registerLanguages } from './languages.ts';
import { registerQuickFixes } from './markers.ts';
import { followTheme } from './theme.ts';

const FONT_SIZE = 13;

function create() {
  registerLanguages();
  registerCompletion();
  registerQuickFixes();
  followTheme();

  const element = document.createElement('div');
  // Candor's shortcuts come before Monaco's own.
  listenForShortcuts(element, { capture: true });
  const fontFamily = readToken('--font-mono');
  const view = editor.create(element, {
    model: null,
    ariaLabel: 'Query editor',
    automaticLayout: true,
    fontFamily,
    fontSize: FONT_SIZE,
    lineHeight: 21,
    padding: { top: 10, bottom: 10 },
    lineNumbersMinChars: 4,
    lineDecorationsWidth: 16,
    renderLineHighlight: 'none',
    minimap: { enabled: false },
    folding: false,
    colorDecorators: false,
    inlayHints: { enabled: 'off' },
    guides: { indentation: false },
    renderFinalNewline: 'on',
    overviewRulerLanes: 0,
    overviewRulerBorder: false,
    scrollBeyondLastLine: false,
    scrollbar: {
      useShadows: false,
      verticalScrollbarSize: 10,
      verticalSliderSize: 6,
      horizontalScrollbarSize: 10,
      horizontalSliderSize: 6,
    },
    fixedOverflowWidgets: true,
    lightbulb: { enabled: editor.ShowLightbulbIconMode.Off },
    wordBasedSuggestions: 'off',
    quickSuggestions: { other: true, strings: true, comments: false },
    suggestLineHeight: 24,
    suggestFontSize: 12,
  });
  guardEnter(view);
  void document.fonts.load(`${FONT_SIZE}px ${fontFamily}`, 'a').then(() => editor.remeasureFonts());
  return { element, view };
}

let shared: ReturnType<typeof create> | undefined;

/** The one editor, which shows each query tab's document in turn. */
export const sharedEditor = () => (shared ??= create());
