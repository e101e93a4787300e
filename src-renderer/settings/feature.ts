import { Archive, Keyboard, Moon, Settings, SlidersHorizontal } from 'lucide-react';
import type { Feature } from '../app/feature.ts';
import { setPreference } from '../app/store.ts';
import { lazyView, useTheme } from '../ui/index.ts';
import { openSettings } from './open.ts';

export const feature: Feature = {
  tabViews: [
    { kind: 'settings', icon: Settings, View: lazyView(async () => (await import('./view.tsx')).SettingsView) },
  ],
  settings: [
    {
      id: 'general',
      title: 'General',
      icon: SlidersHorizontal,
      order: 0,
      View: lazyView(async () => (await import('./general.tsx')).General),
    },
    {
      id: 'retention',
      title: 'Retention',
      icon: Archive,
      order: 80,
      View: lazyView(async () => (await import('./retention.tsx')).RetentionSettings),
    },
    {
      id: 'shortcuts',
      title: 'Shortcuts',
      icon: Keyboard,
      order: 90,
      View: lazyView(async () => (await import('./shortcuts.tsx')).Shortcuts),
    },
  ],
  commands: [
    {
      id: 'settings.open',
      title: 'Settings',
      icon: Settings,
      shortcut: 'Mod+,',
      menu: 'File',
      run: () => openSettings(),
    },
    {
      id: 'settings.shortcuts',
      title: 'Keyboard shortcuts',
      icon: Keyboard,
      menu: 'Help',
      run: () => openSettings('shortcuts'),
    },
    {
      id: 'settings.theme',
      title: 'Switch between light and dark',
      icon: Moon,
      menu: 'View',
      run: () => setPreference('theme', useTheme.getState() === 'dark' ? 'light' : 'dark'),
    },
  ],
};
