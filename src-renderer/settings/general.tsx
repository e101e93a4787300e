import { Monitor, Moon, Sun } from 'lucide-react';
import { setPreference, usePreference } from '../app/store.ts';
import { Segmented, Switch } from '../ui/index.ts';
import type { ThemeChoice } from '../ui/theme.ts';
import { SettingsGroup } from './layout.tsx';

const themes = [
  { value: 'system', label: 'System', icon: Monitor },
  { value: 'light', label: 'Light', icon: Sun },
  { value: 'dark', label: 'Dark', icon: Moon },
] as const;

export function General() {
  const theme = usePreference<ThemeChoice>('theme', 'system');
  const checks = usePreference<boolean>('editor.checks', true);
  const wraps = usePreference<boolean>('editor.wrap', false);
  return (
    <>
      <SettingsGroup title="Theme">
        <Segmented label="Theme" options={themes} value={theme} onChange={(next) => setPreference('theme', next)} />
      </SettingsGroup>
      <SettingsGroup title="Editor">
        <Switch
          checked={checks}
          description="The engine compiles the statement at the cursor without running it. On MongoDB, paths are compared with the sample."
          onChange={(on) => setPreference('editor.checks', on)}
        >
          Check statements while typing
        </Switch>
        <Switch checked={wraps} onChange={(on) => setPreference('editor.wrap', on)}>
          Wrap long lines
        </Switch>
      </SettingsGroup>
    </>
  );
}
