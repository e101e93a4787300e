import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import { CandorError, describeError } from '#shared/errors.ts';

export type Path = readonly PropertyKey[];

const reference = /\$\{([^}]*)}/g;

/** A YAML file that knows the line of each value. Its errors never quote a value, which may be a secret. */
export class ConfigSource {
  readonly #file: string;
  readonly #lines = new LineCounter();
  readonly #document: Document;

  constructor(file: string, text: string) {
    this.#file = file;
    this.#document = parseDocument(text, { lineCounter: this.#lines, prettyErrors: false, merge: true });
    const [problem] = [...this.#document.errors, ...this.#document.warnings];
    const hint = 'Indent with spaces, give each key once, and quote a value that holds any of { } [ ] : # ! & * @.';
    const invalid = (offset: number, why: string) => this.#errorAt(offset, `This is not valid YAML (${why}).`, hint);
    if (problem) throw invalid(problem.pos[0], problem.code.toLowerCase().replaceAll('_', ' '));
    visit(this.#document, {
      Alias: (_, alias) => {
        if (!alias.resolve(this.#document)) throw invalid(alias.range?.[0] ?? 0, 'an alias with no anchor');
      },
    });
  }

  #errorAt(offset: number, message: string, hint?: string): CandorError {
    return new CandorError(
      'configuration',
      `${this.#file}, line ${this.#lines.linePos(offset).line || 1}: ${message}`,
      { hint },
    );
  }

  /** Where a key stands, or else the nearest block around it. */
  #offsetOf(path: Path): number {
    if (path.length === 0) return 0;
    const parent = this.#document.getIn(path.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
      : this.#document.getIn(path, true);
    return (isNode(node) ? node.range?.[0] : undefined) ?? this.#offsetOf(path.slice(0, -1));
  }

  /** `problem` continues a sentence that starts with the key's name. */
  error(path: Path, problem: string, hint?: string): CandorError {
    const key = path.findLast((step) => typeof step === 'string') ?? 'The file';
    const subject = typeof path.at(-1) === 'number' ? `An entry of ${key}` : key;
    return this.#errorAt(this.#offsetOf(path), `${subject} ${problem}.`, hint);
  }

  has(key: string): boolean {
    return this.#document.has(key);
  }

  /** A path in the file is relative to the file. */
  locate(path: string): string {
    return resolve(dirname(this.#file), path);
  }

  /** The value at `path`, with its `${ENV:…}` and `${FILE:…}` references read now. Top-level keys can be left out. */
  read(path: Path = [], omitted: string[] = []): unknown {
    let value: unknown;
    try {
      value = this.#document.toJS();
    } catch {
      throw this.#errorAt(0, 'Its aliases expand too often.', 'Write the repeated blocks out.');
    }
    for (const step of path) value = (value as Record<PropertyKey, unknown>)[step];
    return this.#expanded(value, path, omitted);
  }

  #expanded(value: unknown, path: Path, omitted: string[] = []): unknown {
    if (path.length > 12) throw this.error(path, 'is nested too deeply');
    if (typeof value === 'string') return path.at(-1) === 'description' ? value : this.#substitute(value, path);
    if (Array.isArray(value)) return value.map((item, index) => this.#expanded(item, [...path, index]));
    if (typeof value !== 'object' || value === null) return value;
    const entries = Object.entries(value).filter(([key]) => !omitted.includes(key));
    return Object.fromEntries(entries.map(([key, item]) => [key, this.#expanded(item, [...path, key])]));
  }

  #substitute(text: string, path: Path): string | number {
    const hint = 'Write ${ENV:NAME} or ${FILE:/path}.';
    if (/^(?:vault|aws-sm|gcp-sm):/.test(text))
      throw this.error(path, 'names a secret manager, which Candor does not call', hint);
    const value = text.replaceAll(reference, (_, inner: string) => {
      const [, scheme, name = ''] = /^(ENV|FILE):(.+)$/.exec(inner) ?? [];
      if (!scheme) throw this.error(path, 'holds a reference that does not say where to look', hint);
      const found = scheme === 'ENV' ? process.env[name] : this.#readFile(name, path);
      if (!found)
        throw this.error(
          path,
          `needs ${name}, which is ${found === '' ? 'empty' : 'not set'}`,
          'Set it, and start the gateway again.',
        );
      return found;
    });
    return path.at(-1) === 'port' && /^\d+$/.test(value) ? Number(value) : value;
  }

  #readFile(name: string, path: Path): string {
    try {
      return readFileSync(this.locate(name), 'utf8')
        .replace(/^\uFEFF/, '')
        .replace(/[\r\n]+$/, '');
    } catch (error) {
      throw this.error(path, `needs a file that cannot be read: ${describeError(error).message}`);
    }
  }
}
