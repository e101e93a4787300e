import { CandorError } from '#shared/errors.ts';
import { api } from '../api.ts';
import { openTarget } from '../connections/actions.ts';
import { openScript } from '../editor/script-files.ts';
import { askText } from '../ui/index.ts';
import { contributions } from './feature.ts';
import { useApp } from './store.ts';

const extensionOf = (name: string) => /\.([^./\\]+)$/.exec(name)?.[1]?.toLowerCase() ?? '';

/** The system's open dialog, or in a browser, which tells a page no path, a field to type it in. */
export function choosePath(title: string, extensions: string[] = []): Promise<string | undefined> {
  if (useApp.getState().host === 'electron') return api.app.chooseFile({ title, extensions });
  return askText({ title, label: 'Path', action: 'Open', description: 'On the machine that runs Candor.' });
}

/** Opens a script in a tab, and anything else as a connection. */
export function openPath(target: string): Promise<void> {
  return extensionOf(target) === 'sql' ? openScript(target) : openTarget(target);
}

export async function openDropped(file: File): Promise<void> {
  const path = window.candor?.pathOf(file) || undefined;
  const handler = contributions('fileHandlers').find(({ extensions }) => extensions.includes(extensionOf(file.name)));
  if (handler) await handler.open({ file, path });
  else if (path) await openPath(path);
  else {
    throw new CandorError('unsupported', `A browser does not tell Candor where ${file.name} is.`, {
      hint: 'Choose Open file and type its path.',
    });
  }
}
