import { Menu, type MenuItemConstructorOptions } from 'electron';
import type { MenuItem } from '#shared/rpc/app.ts';

const isMac = process.platform === 'darwin';
const separator: MenuItemConstructorOptions = { type: 'separator' };
const roles = (...names: MenuItemConstructorOptions['role'][]) => names.map((role) => ({ role }));

/** The renderer's commands, among the platform's own items. */
export function setMenu(items: MenuItem[], choose: (id: string) => void): void {
  const commands = (menu: string): MenuItemConstructorOptions[] =>
    items
      .filter((item) => item.menu === menu)
      .map(({ id, title, shortcut }) => ({
        id,
        label: title,
        accelerator: shortcut?.replace('Mod', 'CmdOrCtrl'),
        registerAccelerator: false,
        click: () => choose(id),
      }));
  const menus: Record<string, MenuItemConstructorOptions[]> = {
    File: [...commands('File'), ...(isMac ? [] : [separator, ...roles('quit')])],
    Edit: [
      ...roles('undo', 'redo'),
      separator,
      ...roles('cut', 'copy', 'paste', 'selectAll'),
      separator,
      ...commands('Edit'),
    ],
    View: [...commands('View'), separator, ...roles('zoomIn', 'zoomOut', 'resetZoom', 'togglefullscreen')],
    Query: commands('Query'),
    Connection: commands('Connection'),
    Help: [...commands('Help'), ...(isMac ? [] : roles('about'))],
  };
  const template = Object.entries(menus).map(([label, submenu]) => ({ label, submenu }));
  Menu.setApplicationMenu(
    Menu.buildFromTemplate(isMac ? [...roles('appMenu'), ...template, ...roles('windowMenu')] : template),
  );
}
