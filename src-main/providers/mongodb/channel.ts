import { setTimeout as sleep } from 'node:timers/promises';
import type { ClientSession, Db, Document, MongoClient } from 'mongodb';
import { unconfirmedStop } from '#shared/errors.ts';
import { type Json, parseJson } from '#shared/mongo/json.ts';
import { BsonText } from './bson-text.ts';
import { connectionLost, isTransient, toCandorError } from './errors.ts';

const batchDocuments = 4096;
const killAgainMs = 25;
/** After this long without the server confirming a kill, the operation's connection is closed instead. */
const killPatienceMs = 1500;

/** Subdocuments stay bytes, and every other value keeps its BSON type. */
const exact = { raw: true, promoteValues: false, bsonRegExp: true };

/** Such a pipeline goes to the primary, and is never sent twice. */
function writesOutput({ pipeline }: Document): boolean {
  const last: unknown = Array.isArray(pipeline) && pipeline.at(-1);
  return last instanceof Map && (last.has('$out') || last.has('$merge'));
}

/** The commands of one call, in a server session of their own so that they can be killed. */
export class Channel {
  readonly client: MongoClient;
  readonly database: string;
  readonly #db: Db;
  readonly #signal: AbortSignal;
  readonly #session: ClientSession;
  readonly #abandon = new AbortController();

  private constructor(db: Db, signal: AbortSignal) {
    this.#db = db;
    this.client = db.client;
    this.database = db.databaseName;
    this.#signal = signal;
    this.#session = db.client.startSession({ causalConsistency: false });
  }

  static async use<T>(db: Db, signal: AbortSignal, work: (channel: Channel) => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    const channel = new Channel(db, signal);
    let running = true;
    let killing: Promise<void> | undefined;
    const kill = () => void (killing = channel.#kill(() => running));
    signal.addEventListener('abort', kill);
    try {
      return await work(channel);
    } catch (error) {
      if (channel.#abandon.signal.aborted) throw unconfirmedStop(signal.reason);
      signal.throwIfAborted();
      throw isTransient(error) ? connectionLost(error as Error) : toCandorError(error);
    } finally {
      running = false;
      signal.removeEventListener('abort', kill);
      // The session's id is used again, so no kill may still be on its way.
      await killing;
      await channel.#session.endSession();
    }
  }

  /** Closing a cursor or a socket leaves some operations running, and a kill can overtake the command that it is for. */
  async #kill(isRunning: () => boolean): Promise<void> {
    const { signal } = this.#abandon;
    const patience = setTimeout(() => this.#abandon.abort(), killPatienceMs);
    const options = { signal, readPreference: this.client.readPreference };
    while (isRunning() && !signal.aborted) {
      const admin = this.client.db('admin');
      await admin.command({ killSessions: [this.#session.id] }, options).catch(() => {});
      if (isRunning()) await sleep(killAgainMs);
    }
    clearTimeout(patience);
  }

  #options() {
    this.#signal.throwIfAborted();
    return { session: this.#session, signal: this.#abandon.signal };
  }

  async #retrying<T>(read: () => Promise<T>): Promise<T> {
    try {
      return await read();
    } catch (error) {
      if (!isTransient(error) || !this.client.options.retryReads) throw error;
      return read();
    }
  }

  /** Sends a command to the primary, once. */
  command(command: Document, database = this.database): Promise<Document> {
    return this.client.db(database).command(command, this.#options());
  }

  /** Sends a read that has no cursor. */
  read(command: Document): Promise<Document> {
    const { readPreference } = this.client;
    return this.#retrying(() => this.#db.command(command, { ...this.#options(), ...exact, readPreference }));
  }

  /** Hands over a cursor's documents as BSON until `take` returns false. No more than `most` are asked for. */
  async each(
    command: Document,
    take: (documents: Uint8Array[]) => boolean | Promise<boolean>,
    most = Infinity,
  ): Promise<void> {
    const writes = writesOutput(command);
    const readPreference = writes ? 'primary' : this.client.readPreference;
    const open = async () => {
      const opened = this.#db.runCursorCommand(command, { ...this.#options(), raw: true, readPreference });
      await opened.setBatchSize(Math.min(most, batchDocuments)).hasNext();
      return opened;
    };
    const cursor = await (writes ? open() : this.#retrying(open));
    try {
      for (let left = most; cursor.bufferedCount() > 0; await cursor.hasNext()) {
        const documents = cursor.readBufferedDocuments() as Uint8Array[];
        left -= documents.length;
        if (!(await take(documents)) || left <= 0) break;
        this.#signal.throwIfAborted();
        cursor.setBatchSize(Math.min(left, batchDocuments));
      }
    } finally {
      await cursor.close();
    }
  }

  /** A small result, as relaxed Extended JSON with its keys in order. */
  async all(command: Document): Promise<{ text: string; root: Json }[]> {
    const writer = new BsonText('relaxed');
    const texts: string[] = [];
    await this.each(command, (documents) => {
      for (const document of documents) texts.push(writer.text(document));
      return true;
    });
    return texts.map((text) => ({ text, root: parseJson(text) }));
  }
}
