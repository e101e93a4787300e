import { setTimeout as sleep } from 'node:timers/promises';
import { CandorError, describeError } from '#shared/errors.ts';
import { limits } from '#shared/limits.ts';
import { type AuditEntry, type AuditTrail, audited } from '../calls/audited.ts';
import type { Caller, Door } from '../calls/operation.ts';
import { notGranted } from './listings.ts';
import { type Action, constraintsFor, type Policy } from './policy.ts';
import { RecentCalls } from './recent-calls.ts';
import type { Authorized, History } from './tool.ts';
import { tools } from './tools.ts';

export interface GatewayOptions {
  door: Door;
  audit: AuditTrail;
  history: History;
  policy(caller: Caller): Policy;
  limits: { calls_per_identity: number; calls: number; calls_per_second?: number };
}

export interface ToolCall {
  caller: Caller;
  requestId: string;
  /** As the client sent them. */
  params: Record<string, unknown> | undefined;
}

/** The call itself is wrong, which the protocol reports apart from a tool's failure. */
export class MalformedCall extends CandorError {
  constructor(message: string) {
    super('invalid_argument', message);
  }
}

export class Overloaded extends CandorError {
  readonly scope: 'identity' | 'gateway';

  constructor(scope: Overloaded['scope'], message: string, hint = 'Try again when one has ended.') {
    super('limit_exceeded', message, { hint });
    this.scope = scope;
  }
}

const textOf = (value: unknown, most: number) => (typeof value === 'string' ? value.slice(0, most) : undefined);

/** What the audit row says of a call, however malformed. */
function entryOf({ caller, requestId, params }: ToolCall): AuditEntry {
  const { server, database, sql, reason } = (params?.arguments ?? {}) as Record<string, unknown>;
  return {
    caller,
    requestId: requestId.slice(0, 256),
    tool: textOf(params?.name, 256) ?? '',
    server: textOf(server, 256),
    database: textOf(database, 256),
    statement: textOf(sql, 1_000_000),
    reason: textOf(reason, 2000),
  };
}

/** Answers tool calls from any transport. It decides who may do what, and leaves the doing to the door. */
export class Gateway {
  readonly #options: GatewayOptions;
  readonly #underWay = new Map<AbortController, { caller: Caller; result: Promise<string> }>();
  readonly #callsBySubject = new Map<string, number>();
  readonly #recent = new RecentCalls();

  constructor(options: GatewayOptions) {
    this.#options = options;
  }

  overload({ subject }: Caller): Overloaded | undefined {
    const { calls, calls_per_identity: each, calls_per_second: rate = limits.callsPerSecond } = this.#options.limits;
    if ((this.#callsBySubject.get(subject) ?? 0) >= each) {
      return new Overloaded('identity', `You have ${each} calls under way already.`);
    }
    if (this.#recent.of(subject) >= rate) {
      return new Overloaded('identity', `You may make ${rate} calls a second at most.`, 'Try again in a second.');
    }
    if (this.#underWay.size < calls) return undefined;
    return new Overloaded('gateway', `The gateway has ${calls} calls under way already.`);
  }

  /** Audits a call that goes no further, and throws its error. */
  refuse(call: ToolCall, error: CandorError): Promise<never> {
    return audited(this.#options.audit, entryOf(call), () => Promise.reject(error));
  }

  /** Gives a tool's JSON text. Whatever happens, the audit trail has it first. */
  async call(call: ToolCall, clientGone: AbortSignal): Promise<string> {
    const { caller } = call;
    const overload = this.overload(caller);
    if (overload) return this.refuse(call, overload);
    this.#recent.add(caller.subject);

    const controller = new AbortController();
    const abort = () => controller.abort(new CandorError('cancelled', 'client disconnected before completion'));
    if (clientGone.aborted) abort();
    clientGone.addEventListener('abort', abort);
    const result = this.#dispatch(call, controller.signal);
    this.#underWay.set(controller, { caller, result });
    this.#count(caller, 1);
    try {
      return await result;
    } finally {
      this.#underWay.delete(controller);
      this.#count(caller, -1);
    }
  }

  #count({ subject }: Caller, change: number): void {
    const calls = (this.#callsBySubject.get(subject) ?? 0) + change;
    if (calls > 0) this.#callsBySubject.set(subject, calls);
    else this.#callsBySubject.delete(subject);
  }

  async #dispatch(call: ToolCall, signal: AbortSignal): Promise<string> {
    const { door, audit, history } = this.#options;
    const { caller } = call;
    const entry = entryOf(call);
    const policy = this.#options.policy(caller);
    const server = policy.servers.find(({ name }) => name === entry.server);
    const database = server?.databases.find(({ name }) => name === entry.database);
    entry.engine = database?.target?.address.engine;
    const refuse = (error: CandorError) => audited(audit, entry, () => Promise.reject(error));

    const tool = Object.hasOwn(tools, entry.tool) ? tools[entry.tool] : undefined;
    if (!tool)
      return refuse(new MalformedCall(`There is no such tool. The tools are ${Object.keys(tools).join(', ')}.`));
    const input = tool.input.safeParse(call.params?.arguments ?? {});
    if (!input.success) {
      const problems = input.error.issues.map(({ path, message }) => `${path.join('.') || 'arguments'}: ${message}`);
      return refuse(new MalformedCall(problems.join('; ').slice(0, 1000)));
    }

    async function authorize(action: Action, { takesReason = false } = {}): Promise<Authorized> {
      if (!server || !database) return refuse(notGranted());
      const constraints = constraintsFor(policy, caller.groups ?? [], {
        server: server.name,
        database: database.name,
        action,
      });
      if (!constraints) return refuse(notGranted());
      if (takesReason && constraints.requireReason && !entry.reason?.trim()) {
        return refuse(
          new CandorError('reason_required', 'This database needs a reason.', {
            hint: 'Say why in the reason argument.',
          }),
        );
      }
      const { target } = database;
      if (!target)
        return refuse(
          new CandorError('unsupported', `UnsupportedAdapter: there is no adapter for ${server.kind} servers.`),
        );
      return {
        constraints,
        call: { caller, target, signal, audit: entry, budget: { timeoutMs: constraints.timeoutMs } },
      };
    }
    const recorded = (work: () => string | Promise<string>) => audited(audit, entry, async () => work());

    try {
      return await tool.run(input.data, { caller, policy, door, history, recorded, authorize });
    } catch (error) {
      if (describeError(error).code !== 'password_required') throw error;
      database?.reloadSecret?.();
      throw new CandorError('unavailable', 'The gateway could not log in to this database.', {
        hint: 'Ask whoever runs it to check the role, its password and, on mongo, auth_database.',
      });
    }
  }

  /** Stops calls in their engines, and waits for their audit rows. */
  async stop(why: string, which: (caller: Caller) => boolean = () => true): Promise<void> {
    const calls = [...this.#underWay].filter(([, { caller }]) => which(caller));
    for (const [controller] of calls) controller.abort(new CandorError('cancelled', why));
    await Promise.allSettled(calls.map(([, { result }]) => result));
  }

  /** Lets the calls under way finish, and stops those that take longer. */
  async drain(graceMs: number): Promise<void> {
    const finished = Promise.allSettled([...this.#underWay.values()].map(({ result }) => result));
    await Promise.race([finished, sleep(graceMs, undefined, { ref: false })]);
    await this.stop('gateway shut down before completion');
  }
}
