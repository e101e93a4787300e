import { describeError } from '#shared/errors.ts';
import { closingQuote, type Json, parseJson, skipBlank } from '#shared/mongo/json.ts';
import { badFile, excerpt } from './source.ts';
import { countLineEnds } from './text-records.ts';

export interface JsonRecord {
  line: number;
  text: string;
  value: Json;
}

/** The two shapes that `candor query --format json` prints. */
const resultOpening = /\{"documents":\[|\{"columns":(\[.*\]),"rows":\[/y;
const resultEnding = /^(,"truncated":(true|false)\})?$/;
const structural = /["{}[\]]/g;

/** The offset after the object or array that opens at `start`, or -1 if the text ends first. */
function recordEnd(text: string, start: number): number {
  let depth = 0;
  for (let at = start; ; at++) {
    structural.lastIndex = at;
    if (!structural.test(text)) return -1;
    at = structural.lastIndex - 1;
    const character = text[at];
    if (character === '"') {
      at = closingQuote(text, at);
      // A string that its line ends inside is left for the parser to object to.
      if (text[at] === '\n') return at;
    } else if (character === '{' || character === '[') depth++;
    else if (--depth === 0) return at + 1;
  }
}

/** Splits one array of objects, or objects one after another, into records that keep their text. */
export class JsonSplitter {
  line = 1;
  /** The column names, if the records are arrays of cells. */
  names?: string[];
  readonly #path: string;
  #state: 'start' | 'sequence' | 'array' | 'closed' = 'start';

  constructor(path: string) {
    this.#path = path;
  }

  readonly take = (text: string, last: boolean): { records: JsonRecord[]; used: number } => {
    const records: JsonRecord[] = [];
    let used = 0;
    const advance = (to: number) => {
      this.line += countLineEnds(text.slice(used, to));
      used = to;
    };
    for (let at = skipBlank(text, 0); at < text.length && this.#state !== 'closed'; at = skipBlank(text, used)) {
      advance(at);
      if (this.#state === 'start') advance(this.#open(text, at));
      else if (text[at] === ',') used++;
      else if (text[at] === ']' && this.#state === 'array') {
        this.#state = 'closed';
        used++;
      } else {
        if (text[at] !== (this.names ? '[' : '{')) {
          if (!last && at === text.length - 1) break;
          throw this.#unexpected(text, at);
        }
        const end = recordEnd(text, at);
        if (end < 0 && !last) break;
        records.push(this.#parse(text.slice(at, end < 0 ? undefined : end)));
        advance(end);
      }
    }
    if (last && this.#state === 'array')
      throw badFile(this.#path, 'The file ends before its array is closed.', 'It may have been cut short.');
    if (last && this.#state === 'closed') {
      advance(skipBlank(text, used));
      if (!resultEnding.test(text.slice(used).trim())) throw this.#unexpected(text, used);
    }
    return { records, used };
  };

  #open(text: string, at: number): number {
    resultOpening.lastIndex = at;
    const result = resultOpening.exec(text);
    // A one-line document can open in the same way, but Candor puts each record on a line of its own.
    if (result && /[\r\n]/.test(text.charAt(resultOpening.lastIndex))) {
      this.names = result[1] ? (JSON.parse(result[1]) as { name: string }[]).map(({ name }) => name) : undefined;
      this.#state = 'array';
      return resultOpening.lastIndex;
    }
    this.#state = text[at] === '[' ? 'array' : 'sequence';
    return text[at] === '[' ? at + 1 : at;
  }

  #parse(text: string): JsonRecord {
    try {
      return { line: this.line, text, value: parseJson(text, { uniqueLevels: 1 }) };
    } catch (error) {
      const { message, position = 0 } = describeError(error);
      throw badFile(this.#path, `Line ${this.line + countLineEnds(text.slice(0, position))}: ${message}`);
    }
  }

  #unexpected(text: string, at: number) {
    const [found = ''] = text.slice(at, at + 100).split(/[\r\n]/, 1);
    return badFile(
      this.#path,
      `Line ${this.line} has ${excerpt(found)} where a JSON object should begin.`,
      'The file must hold an array of objects, or one object a line.',
    );
  }
}
