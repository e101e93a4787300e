import type { FileColumn } from '#shared/data-file.ts';
import type { Engine } from '#shared/engine.ts';

/** Says what is wrong with a value, as the end of a sentence. */
export type CellCheck = (cell: string) => string | undefined;

const number = /^\s*[-+]?(?=\.?\d)(\d*)\.?(\d*)(?:e([-+]?\d+))?\s*$/i;

/** How many places after the point a number needs. */
function placesNeeded(cell: string): number {
  const [, whole = '', fraction = '', exponent = 0] = number.exec(cell) ?? [];
  const last = `${whole}${fraction}`.search(/[1-9]0*$/);
  return last < 0 ? 0 : last + 1 - whole.length - Number(exponent);
}

/** Objects to what an engine would take without a word and store as something else, unless `from` rules that out. */
export function cellCheck(from: FileColumn, type: string, engine: Engine): CellCheck | undefined {
  if (type.endsWith(']')) return undefined;
  const isInteger = /^u?(tiny|small|medium|big|huge)?int(eger|\d+)?$|^bignum$/i.test(type);
  const isExactNumber = from.type === 'integer' || from.type === 'decimal';
  if (engine === 'sqlite') {
    if (isExactNumber || from.type === 'boolean') return undefined;
    if (!isInteger && !/^(real|float|double|numeric|decimal)\b/i.test(type)) return undefined;
    return (cell) => (number.test(cell) || /^-?inf(inity)?$/i.test(cell) ? undefined : 'is not a number');
  }
  const scale = isInteger ? '0' : /^(?:numeric|decimal)\(\d+, ?(\d+)\)$/i.exec(type)?.[1];
  if (scale !== undefined) {
    if (isExactNumber && from.fraction <= Number(scale)) return undefined;
    return (cell) => (placesNeeded(cell) > Number(scale) ? `${type} would round` : undefined);
  }
  if (!/^(date|timestamp)/i.test(type) || from.type === 'date') return undefined;
  if (from.type.startsWith('timestamp') && /^timestamp/i.test(type)) return undefined;
  return (cell) => {
    if (/^\s*\d{1,2}[-/.]/.test(cell)) return 'is not a date in the order of the others, with its year in full';
    return /^date$/i.test(type) && /[ T](?=[\d:.]*[1-9])\d+:/.test(cell)
      ? `has a time that ${type} would drop`
      : undefined;
  };
}
