import type { TableInfo } from '#shared/inventory.ts';
import { isOperationName, operationNames, operations } from '#shared/mongo/envelope.ts';
import { closingQuote, skipBlank } from '#shared/mongo/json.ts';
import type { Span } from '#shared/verdict.ts';
import { expressionOperators, queryOperators, stageKeys, stages, typedValues, updateOperators } from './operators.ts';
import type { Completion, CompletionRequest, Suggestion } from './suggestion.ts';

/** An object or array that is open at the cursor. `key` is the member being given its value. */
interface Frame {
  isArray: boolean;
  key?: string;
  /** The string values so far, by key. */
  values: Map<string, string>;
}

/** Reads up to the cursor. The span is the string or bare word being typed; it is absent in a comment. */
function locate(text: string, offset: number): { frames: Frame[]; span?: Span } {
  const frames: Frame[] = [];
  let lastString = '';
  let end = 0;
  for (let at = skipBlank(text, 0); at < offset; at = skipBlank(text, end)) {
    const character = text.charAt(at);
    const frame = frames.at(-1);
    end = at + 1;
    if (character === '"') {
      const close = closingQuote(text, at);
      if (close >= offset) return { frames, span: { start: at, end: text[close] === '"' ? close + 1 : offset } };
      lastString = text.slice(at + 1, close);
      if (frame?.key !== undefined) frame.values.set(frame.key, lastString);
      end = close + 1;
    } else if (character === '{' || character === '[') frames.push({ isArray: character === '[', values: new Map() });
    else if (character === '}' || character === ']') frames.pop();
    else if (frame && (character === ':' || character === ',')) frame.key = character === ':' ? lastString : undefined;
  }
  const inComment = skipBlank(`${text.slice(end, offset)}x`, 0) > offset - end;
  const typed = /[\p{L}\p{N}_$.]*$/u.exec(text.slice(Math.max(0, offset - 200), offset))?.[0] ?? '';
  return { frames, span: inComment || /^\d/.test(typed) ? undefined : { start: offset - typed.length, end: offset } };
}

const listed = (kind: Suggestion['kind'], labels: string[]) => labels.map((label): Suggestion => ({ kind, label }));

const pathsOf = (collection: TableInfo | undefined, prefix = '') =>
  (collection?.columns ?? []).map(({ name, type }): Suggestion => ({
    kind: 'column',
    label: prefix + name,
    detail: type,
  }));

const templates = Object.entries({
  find: '"filter": {$0}',
  aggregate: '"pipeline": [$0]',
  count: '"filter": {$0}',
}).map(([label, rest]): Suggestion => ({
  kind: 'template',
  label,
  detail: 'envelope',
  insert: `{\n\t"collection": $1,\n\t"operation": "${label}",\n\t${rest}\n}`,
}));

function keysAt(path: string[], operation: string, paths: Suggestion[]): Suggestion[] {
  const signatures = isOperationName(operation) ? [operations[operation]] : Object.values(operations);
  const [part, ...inner] = path;
  const last = path.at(-1) ?? '';
  if (part === undefined) {
    const parts = signatures.flatMap(({ required, optional }) => [...required, ...optional]);
    return listed('keyword', [...new Set(['collection', 'operation', ...parts, 'options'])]);
  }
  if (part === 'options') {
    return inner.length > 0 ? paths : listed('keyword', [...new Set(signatures.flatMap(({ options }) => options))]);
  }
  if (last === 'pipeline') return listed('function', stages);
  if (path.length === 1 && part === 'update') return listed('function', updateOperators);
  const settings = stageKeys.get(last);
  if (settings) return listed('keyword', settings);

  const isQuery = (part === 'filter' || inner.includes('$match')) && !inner.includes('$expr');
  const usable = isQuery ? queryOperators : part === 'pipeline' || part === 'filter' ? expressionOperators : [];
  const operators = listed('function', [...usable, ...typedValues]);
  const followsField = inner.length > 0 && !last.startsWith('$');
  if (last === '$group') return listed('keyword', ['_id']);
  return followsField ? operators : [...paths, ...operators];
}

export function completeEnvelope({ text, offset, inventory }: CompletionRequest): Completion | undefined {
  const { frames, span } = locate(text, offset);
  const frame = frames.at(-1);
  if (!span) return undefined;
  if (!frame)
    return text.slice(0, span.start).includes('db.') || /^db\b/.test(text.slice(span.start))
      ? undefined
      : { ...span, suggestions: templates };

  const { tables = [] } = inventory ?? {};
  const stated = (key: string) => new RegExp(String.raw`"${key}"\s*:\s*"([^"]*)"`).exec(text)?.[1] ?? '';
  const named = (name?: string) => tables.find((table) => table.name === name);
  // Inside a $lookup, its pipeline and its foreign field belong to the other collection.
  const lookup = frames.findLast(
    ({ key, values }) => values.has('from') && (key === 'pipeline' || key === 'foreignField'),
  );
  const collection = named(lookup?.values.get('from') ?? stated('collection'));
  const path = frames.flatMap(({ key }) => key ?? []);
  const key = path.at(-1) ?? '';

  function values(): Suggestion[] {
    if (path.length === 1 && key === 'operation') return listed('keyword', operationNames);
    if (['collection', 'from', '$unionWith'].includes(key))
      return listed(
        'table',
        tables.map(({ name }) => name),
      );
    if (['field', 'localField', 'foreignField', '$unset'].includes(key)) return pathsOf(collection);
    const isExpression = path.includes('$expr') || (path[0] === 'pipeline' && !path.includes('$match'));
    return isExpression ? pathsOf(collection, '$') : [];
  }

  const isKey = !frame.isArray && frame.key === undefined;
  const suggestions = isKey ? keysAt(path, stated('operation'), pathsOf(collection)) : values();
  const colon = isKey && text[skipBlank(text, span.end)] !== ':' ? ': ' : '';
  return {
    ...span,
    suggestions: suggestions.map((found) => ({ ...found, insert: JSON.stringify(found.label) + colon })),
  };
}
