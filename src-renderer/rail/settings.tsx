import { Button, ErrorState, Loading } from '../ui/index.ts';
import { BudgetSettings } from './budget-settings.tsx';
import { ModelSettings } from './model-settings.tsx';
import { loadSettings, useRail } from './store.ts';

export function AgentSettingsSection() {
  const settings = useRail((state) => state.settings);
  const error = useRail((state) => state.settingsError);
  if (error) return <ErrorState error={error} actions={<Button onPress={loadSettings}>Try again</Button>} />;
  if (!settings) return <Loading />;
  return (
    <>
      <ModelSettings saved={settings.model} />
      <BudgetSettings saved={settings.budget} />
    </>
  );
}
