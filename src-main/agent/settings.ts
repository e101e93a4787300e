import { z } from 'zod';
import { defaultRunBudget, type RunBudget } from '#shared/agent-events.ts';
import type { Connection } from '#shared/connection.ts';
import { CandorError } from '#shared/errors.ts';
import { type AgentSettings, runBudgetSchema } from '#shared/rpc/agent.ts';
import type { Store } from '../store/store.ts';
import { type Endpoint, longestStallMs, type ModelConfig, normalizeBaseUrl } from './model/endpoint.ts';

const savedModel = z.object({ baseUrl: z.string(), model: z.string(), contextTokens: z.number().optional() });
const keyName = (baseUrl: string) => `model:${baseUrl}`;
const consentName = ({ id }: Connection) => `agent.consent:${id}`;

/** The model, the budget and the consents. `CANDOR_MODEL` takes the place of a saved model. */
export class AgentConfiguration {
  readonly #store: Store;
  readonly #env: NodeJS.ProcessEnv;

  constructor(store: Store, env = process.env) {
    this.#store = store;
    this.#env = env;
  }

  /** What the window may know, which leaves out the key. */
  describe(): AgentSettings {
    const config = this.#find();
    const model = config && {
      baseUrl: config.baseUrl,
      model: config.model,
      contextTokens: config.contextTokens,
      hasKey: Boolean(config.apiKey),
      fromEnvironment: Boolean(this.#env.CANDOR_MODEL),
    };
    return { model, budget: this.budget() };
  }

  model(): ModelConfig {
    const config = this.#find();
    if (config) return config;
    throw new CandorError('configuration', 'No model is configured.', {
      hint: 'Add one in the settings, or set CANDOR_MODEL, with OPENAI_BASE_URL and OPENAI_API_KEY as needed.',
    });
  }

  setModel(draft: ModelConfig | null): void {
    if (this.#env.CANDOR_MODEL) {
      throw new CandorError('configuration', 'The model is set by CANDOR_MODEL.', {
        hint: 'Start Candor without that variable to choose a model here.',
      });
    }
    const { settings, secrets } = this.#store;
    const before = this.#saved();
    const next = draft ? savedModel.parse({ ...draft, baseUrl: normalizeBaseUrl(draft.baseUrl) }) : undefined;
    if (before && before.baseUrl !== next?.baseUrl) secrets.set(keyName(before.baseUrl), undefined);
    if (next && draft?.apiKey !== undefined) secrets.set(keyName(next.baseUrl), draft.apiKey.trim() || undefined);
    settings.set('agent.model', next);
  }

  /** Fills in a key that was left out. A key goes only to the endpoint that it was given for. */
  endpoint<Draft extends Endpoint>(draft: Draft): Draft {
    const baseUrl = normalizeBaseUrl(draft.baseUrl);
    const fromEnvironment = baseUrl === this.#environmentUrl() ? this.#env.OPENAI_API_KEY : undefined;
    const apiKey = draft.apiKey ?? this.#store.secrets.get(keyName(baseUrl)) ?? fromEnvironment;
    return { ...draft, baseUrl, apiKey: apiKey?.trim() };
  }

  budget(): RunBudget {
    return runBudgetSchema.safeParse(this.#store.settings.get('agent.budget')).data ?? defaultRunBudget;
  }

  setBudget(budget: RunBudget): void {
    this.#store.settings.set('agent.budget', budget);
  }

  /** Consent names a database and an endpoint, and lapses when either changes. */
  hasConsent(connection: Connection): boolean {
    return this.#store.settings.get(consentName(connection)) === this.#parties(connection);
  }

  giveConsent(connection: Connection): void {
    this.#store.settings.set(consentName(connection), this.#parties(connection));
  }

  #parties({ address }: Connection): string {
    return JSON.stringify([this.model().baseUrl, address]);
  }

  #saved() {
    return savedModel.safeParse(this.#store.settings.get('agent.model')).data;
  }

  #environmentUrl(): string | undefined {
    try {
      return normalizeBaseUrl(this.#env.OPENAI_BASE_URL || 'https://api.openai.com/v1');
    } catch (error) {
      // The variable may be meant for another program.
      if (this.#env.CANDOR_MODEL) throw error;
      return undefined;
    }
  }

  #find(): ModelConfig | undefined {
    const { CANDOR_MODEL: model, OPENAI_API_KEY: apiKey } = this.#env;
    const chosen: ModelConfig | undefined = model
      ? { model, baseUrl: this.#environmentUrl() ?? '', apiKey }
      : this.#saved();
    if (!chosen) return undefined;
    const stallSeconds = this.#number('CANDOR_MODEL_TIMEOUT', longestStallMs / 1000);
    return this.endpoint({
      ...chosen,
      contextTokens: this.#number('CANDOR_MODEL_CONTEXT') ?? chosen.contextTokens,
      stallMs: stallSeconds && stallSeconds * 1000,
    });
  }

  #number(variable: string, most = Infinity): number | undefined {
    const text = this.#env[variable];
    if (!text) return undefined;
    if (Number(text) > 0 && Number(text) <= most) return Number(text);
    const bound = most < Infinity ? ` up to ${most}` : '';
    throw new CandorError('configuration', `${variable} must be a positive number${bound}, and is "${text}".`);
  }
}
