import { EventPublisher, implement } from '@orpc/server';
import type { ErrorInfo } from '#shared/errors.ts';
import type { Inventory } from '#shared/inventory.ts';
import type { AppEvent, MenuItem, SavedFile } from '#shared/rpc/app.ts';
import { contract } from '#shared/rpc/contract.ts';
import type { Core } from '../core.ts';
import { TabRuns } from './tab-runs.ts';

/** What Electron and the web host each do in their own way. */
export interface Host {
  kind: 'electron' | 'web';
  /** The target named on the command line. */
  target?: string;
  /**
   * Lets the person choose a place, and has `write` fill a temporary path that becomes the file only if it succeeds.
   * Undefined if the person declined.
   */
  saveFile(suggestedName: string, write: (path: string) => Promise<void>): Promise<SavedFile | undefined>;
  chooseFile?(title: string, extensions: string[]): Promise<string | undefined>;
  setMenu?(items: MenuItem[]): void;
}

/** The state behind the window. */
export class Studio implements AsyncDisposable {
  readonly core: Core;
  readonly host: Host;
  readonly runs: TabRuns;
  readonly events = new EventPublisher<{ app: AppEvent }>();
  /** The schema last read, by connection. */
  readonly inventories = new Map<string, Inventory>();
  /** What the window is told when it next starts. */
  readonly problems: ErrorInfo[] = [];
  readonly #services = new Map<unknown, unknown>();
  readonly #owned = new AsyncDisposableStack();

  constructor(core: Core, host: Host) {
    this.core = this.#owned.use(core);
    this.host = host;
    this.runs = this.#owned.use(new TabRuns(core));
  }

  /** Who calls, and on what: `studio.core.door(operation, { ...studio.on(connectionId), input, signal })`. */
  on(connectionId: string) {
    return { caller: this.core.person, target: this.core.store.connections.target(connectionId) };
  }

  /** A feature's own state, made on first use and disposed of with the studio. */
  service<Service extends AsyncDisposable>(Kind: new (studio: Studio) => Service): Service {
    if (!this.#services.has(Kind)) this.#services.set(Kind, this.#owned.use(new Kind(this)));
    return this.#services.get(Kind) as Service;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#owned.disposeAsync();
  }
}

/** Implements a procedure: `rpc.tabs.save.handler(({ input, context: { studio }, signal }) => …)`. */
export const rpc = implement(contract).$context<{ studio: Studio }>();
