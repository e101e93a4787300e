import { List } from 'lucide-react';
import { useState } from 'react';
import { CandorError } from '#shared/errors.ts';
import type { AgentSettings } from '#shared/rpc/agent.ts';
import { api } from '../api.ts';
import { useApp } from '../app/store.ts';
import { SettingsGroup } from '../settings/layout.tsx';
import {
  Button,
  ErrorNotice,
  formatDuration,
  Notice,
  plural,
  Segmented,
  Select,
  TextField,
  useTask,
} from '../ui/index.ts';
import styles from './settings.module.css';
import { putSettings } from './store.ts';
import { wholeNumber } from './whole-number.ts';

/** A local server may cut a prompt silently, so its preset starts from the context that it has by default. */
const presets = [
  { label: 'OpenAI', value: 'https://api.openai.com/v1' },
  { label: 'Ollama', value: 'http://localhost:11434/v1', context: '4096' },
  { label: 'LM Studio', value: 'http://localhost:1234/v1', context: '4096' },
  { label: 'llama.cpp', value: 'http://localhost:8080/v1', context: '4096' },
  { label: 'Other', value: '' },
];

const presetOf = (baseUrl: string) => presets.find(({ value }) => value === baseUrl);

const formOf = (saved: AgentSettings['model']) => ({
  baseUrl: saved?.baseUrl ?? '',
  model: saved?.model ?? '',
  apiKey: '',
  context: String(saved?.contextTokens ?? ''),
});

export function ModelSettings({ saved }: { saved: AgentSettings['model'] }) {
  const keychain = useApp((state) => state.keychain);
  const [form, setForm] = useState(() => formOf(saved));
  const [listed, setListed] = useState<{ baseUrl: string; models: string[] }>();
  const [outcome, setOutcome] = useState<string>();
  const [doing, setDoing] = useState<string>();
  const { pending, error, start } = useTask();

  const endpoint = { baseUrl: form.baseUrl.trim(), apiKey: form.apiKey.trim() || undefined };
  const models = listed?.baseUrl === endpoint.baseUrl ? listed.models : [];
  const isFilled = Boolean(endpoint.baseUrl && form.model.trim());

  function change(changes: Partial<typeof form>) {
    setForm({ ...form, ...changes });
    setOutcome(undefined);
  }

  function draft() {
    const contextTokens = wholeNumber(form.context);
    if (form.context.trim() && !contextTokens) {
      throw new CandorError('invalid_argument', 'The context size must be a whole number of tokens, such as 32768.');
    }
    return { ...endpoint, model: form.model.trim(), contextTokens };
  }

  async function store(model: ReturnType<typeof draft> | null) {
    const settings = await api.agent.setModel(model);
    putSettings(settings);
    setForm(formOf(settings.model));
  }

  const tasks = {
    async list() {
      const found = await api.agent.listModels(endpoint);
      setListed({ baseUrl: endpoint.baseUrl, models: found });
      setForm((now) => (now.model ? now : { ...now, model: found[0] ?? '' }));
      return `The endpoint lists ${plural(found.length, 'model')}.`;
    },
    test: async () => `The model replied in ${formatDuration((await api.agent.testModel(draft())).elapsedMs)}.`,
    save: async () => store(draft()).then(() => 'Saved.'),
    off: () => store(null).then(() => 'The agent is off, and its key is forgotten.'),
  };

  function run(task: keyof typeof tasks) {
    setDoing(task);
    setOutcome(undefined);
    start(() => tasks[task]().then(setOutcome));
  }

  const button = (task: keyof typeof tasks) => ({ isPending: pending && doing === task, onPress: () => run(task) });

  return (
    <SettingsGroup
      title="Model"
      description="Any OpenAI-compatible endpoint. With no model, nothing leaves this machine."
    >
      <form
        className={styles.form}
        aria-label="Model"
        onSubmit={(event) => {
          event.preventDefault();
          if (isFilled) run('save');
        }}
      >
        {saved?.fromEnvironment && (
          <Notice>
            CANDOR_MODEL in the environment sets this model. Unset it to choose one here, or to turn the agent off.
          </Notice>
        )}
        <Segmented
          label="Preset"
          options={presets}
          value={presetOf(endpoint.baseUrl)?.value ?? ''}
          onChange={(baseUrl) => change({ baseUrl, model: '', apiKey: '', context: presetOf(baseUrl)?.context ?? '' })}
        />
        <TextField
          label="Endpoint"
          mono
          placeholder="https://host/v1"
          value={form.baseUrl}
          onChange={(baseUrl) => change({ baseUrl })}
        />
        <TextField
          label="API key"
          type="password"
          placeholder={saved?.hasKey && saved.baseUrl === endpoint.baseUrl ? 'Unchanged' : 'A local server needs none'}
          description={
            keychain ? 'Kept in the system’s keychain.' : 'There is no keychain here, so it is kept until Candor quits.'
          }
          value={form.apiKey}
          onChange={(apiKey) => change({ apiKey })}
        />
        <TextField
          label="Model name"
          mono
          value={form.model}
          onChange={(model) => change({ model })}
          action={
            <Button icon={List} isDisabled={!endpoint.baseUrl} {...button('list')}>
              List models
            </Button>
          }
        />
        {models.length > 0 && (
          <Select
            label="Listed models"
            value={models.includes(form.model) ? form.model : ''}
            options={['', ...models].map((value) => ({ value, label: value || 'Choose one' }))}
            onChange={(model) => change({ model })}
          />
        )}
        <TextField
          label="Context size"
          inputMode="numeric"
          placeholder="Optional"
          description="In tokens. A schema that does not fit is ranked by the question, and the run says what was left out."
          value={form.context}
          onChange={(context) => change({ context })}
        />
        {outcome && <Notice tone="success">{outcome}</Notice>}
        {error && <ErrorNotice error={error} />}
        <div className={styles.buttons}>
          {saved && !saved.fromEnvironment && (
            <Button variant="ghost" {...button('off')}>
              Turn off
            </Button>
          )}
          <Button isDisabled={!isFilled} {...button('test')}>
            Test
          </Button>
          <Button type="submit" variant="primary" isDisabled={!isFilled} isPending={pending && doing === 'save'}>
            Save model
          </Button>
        </div>
      </form>
    </SettingsGroup>
  );
}
