import type { Engine } from '#shared/engine.ts';
import type { Reply } from '../model/client.ts';

export interface Draft {
  statement?: string;
  /** The reply without the statement. */
  explanation: string;
}

interface Candidate {
  tag: string;
  body: string;
  start: number;
  end: number;
  closed: boolean;
}

const verbs = `SELECT WITH INSERT UPDATE DELETE MERGE REPLACE CREATE ALTER DROP TRUNCATE EXPLAIN VALUES PRAGMA PIVOT
  UNPIVOT SUMMARIZE DESCRIBE SHOW GRANT REVOKE COPY VACUUM ANALYZE FROM TABLE`.split(/\s+/);
const languageTag = /^(?:\w*sql\w*|postgres|duckdb|json\w*|mongo\w*|javascript|js)$/i;
const sqlOpening = new RegExp(String.raw`^[(\s]*(?:${verbs.join('|')})\b`, 'i');
const mongoOpening = /^(?:\{|db[.[])/;

/** Outside a fence, only the case tells `SELECT name` from "Select a table". */
const bareSql = new RegExp(
  String.raw`^(?:SQL: *)?((?:${verbs.join('|')})\s|(?:select|insert|update|delete|create|with \w+ as)\s)`,
  'm',
);
const bareMongo = /^(\{|db[.[])/m;
/** A sentence at the start of a line. "Where x = 1" is still SQL, and a blank line alone ends nothing. */
const clauses =
  `Select From Where And Or Not On Using Join Left Right Full Cross Inner Group Order Having Limit Offset Set
  Values Returning Union Except Intersect Case When Then Else End`.split(/\s+/);
const proseLine = new RegExp(String.raw`\n(?!(?:${clauses.join('|')})\b)[A-Z][a-z]+[ :,]`);

/** Reasoning models may think aloud first, and draft there too. */
export const withoutThinking = (text: string): string =>
  text.replace(/^[^]*<\/think>/, '').replace(/^\s*<think>[^]*/, '');

function fencedBlocks(text: string): Candidate[] {
  const blocks: Candidate[] = [];
  const opening = /(`{3,}|~{3,})[ \t]*(?:([\w+-]+)(\s))?/g;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const [whole, ticks = '', word = '', gap] = match;
    const tagged = languageTag.test(word) || (gap !== ' ' && !sqlOpening.test(word));
    const from = match.index + (tagged ? whole.length : ticks.length);
    const close = closingFence(text, ticks, from);
    const end = close < 0 ? text.length : close + ticks.length;
    const body = text.slice(from, close < 0 ? end : close).trim();
    blocks.push({ tag: tagged ? word : '', body, start: match.index, end, closed: close >= 0 });
    opening.lastIndex = end;
  }
  return blocks;
}

/** Backticks inside a string of the statement close nothing, if a later fence can. */
function closingFence(text: string, ticks: string, from: number): number {
  const first = text.indexOf(ticks, from);
  if (first < 0) return first;
  const line = text.slice(Math.max(from, text.lastIndexOf('\n', first)), first);
  const inString = ["'", '"'].some((quote) => line.split(quote).length % 2 === 0);
  const later = inString ? text.indexOf(`\n${ticks}`, first) : -1;
  return later < 0 ? first : later + 1;
}

function bareStatement(text: string, engine: Engine): Candidate | undefined {
  const match = (engine === 'mongodb' ? bareMongo : bareSql).exec(text);
  if (!match) return undefined;
  const from = match.index + match[0].length - (match[1] ?? '').length;
  const prose = text.slice(from).search(proseLine);
  const end = prose < 0 ? text.length : from + prose;
  return { tag: '', body: text.slice(from, end).trim(), start: match.index, end, closed: prose >= 0 };
}

function inlineStatement(text: string, opening: RegExp): Candidate | undefined {
  for (const { 0: whole, 1: body = '', index } of text.matchAll(/`([^`]+)`/g)) {
    const isWhole = opening.test(body) && /^db|\S\s+\S+\s+\S|"collection"/.test(body);
    if (isWhole) return { tag: '', body: body.trim(), start: index, end: index + whole.length, closed: true };
  }
  return undefined;
}

/** Finds the statement in a reply, however loosely it is fenced. One that the reply's end cut short is no draft. */
export function extractDraft(reply: Pick<Reply, 'text' | 'unfinished'>, engine: Engine): Draft {
  // A small model may close its reply with the tag that closed the inventory.
  const text = withoutThinking(reply.text).replaceAll(/^<\/?untrusted-data\b.*$/gm, '');
  const opening = engine === 'mongodb' ? mongoOpening : sqlOpening;
  const blocks = fencedBlocks(text).filter((block) => block.body);
  const found =
    blocks.find((block) => languageTag.test(block.tag) && opening.test(block.body)) ??
    blocks.find((block) => languageTag.test(block.tag) || opening.test(block.body)) ??
    (blocks.length === 0 ? (bareStatement(text, engine) ?? inlineStatement(text, opening)) : undefined);
  if (!found || (reply.unfinished && !found.closed)) return { explanation: text.trim() };
  const around = [text.slice(0, found.start).trim(), text.slice(found.end).trim()];
  return { statement: found.body, explanation: around.filter(Boolean).join('\n\n') };
}
