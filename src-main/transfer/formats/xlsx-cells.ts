import type { Column } from '#shared/result.ts';

/** Indexes into the workbook's cell formats. */
const styles = { header: 1, date: 2, timestamp: 3 };

const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
/** What XML cannot hold, and text that looks like the escape for it. */
const special = /[&<>\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[\da-f]{4}_)/gi;
const escape = (text: string) =>
  text.replaceAll(
    special,
    (found) => entities[found] ?? `_x${found.charCodeAt(0).toString(16).padStart(4, '0').toUpperCase()}_`,
  );

const plainNumber = /^-?(\d+(?:\.\d+)?)(e[+-]?[0-2]?\d\d?)?$/i;
const moment = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d:\d\d(?:\.\d{1,3})?))?$/;
const dayMs = 86_400_000;
/** Days count from the end of 1899, and Excel's calendar is wrong before March 1900. */
const epochDays = 25_569;
const firstTrueDay = 61;

/** A spreadsheet keeps 15 digits of a number, which is all that a float has to give. */
function fitsNumber(text: string, type: string): boolean {
  const digits = plainNumber.exec(text)?.[1];
  if (digits === undefined) return false;
  return (
    digits.length <= 15 ||
    /float|double|real/i.test(type) ||
    digits
      .replace(/\.0*$|(?<=\.\d*[1-9])0+$/, '')
      .replace('.', '')
      .replace(/^0+/, '').length <= 15
  );
}

function dateCell(text: string): string | undefined {
  const [, day, time] = moment.exec(text) ?? [];
  const ms = Date.parse(`${day}T${time ?? '00:00:00'}Z`);
  // Parsing rolls 30 February over into March.
  if (!(ms / dayMs + epochDays >= firstTrueDay) || new Date(ms).getUTCDate() !== Number(day?.slice(8)))
    return undefined;
  return `s="${time ? styles.timestamp : styles.date}"><v>${ms / dayMs + epochDays}</v>`;
}

/** An inline string, which a spreadsheet never runs as a formula. */
const textCell = (text: string) => `t="inlineStr"><is><t xml:space="preserve">${escape(text)}</t></is>`;

export const headerCell = (name: string) => `s="${styles.header}" ${textCell(name)}`;

/** The rest of a `<c` element's opening tag, and its content. A value is typed only where the sheet keeps all of it. */
export function valueCell(text: string, { kind, type }: Column): string {
  if (kind === 'number' && fitsNumber(text, type)) return `><v>${text}</v>`;
  if (kind === 'boolean' && /^(t|f|true|false|0|1)$/.test(text)) return `t="b"><v>${/^[t1]/.test(text) ? 1 : 0}</v>`;
  return (kind === 'temporal' && dateCell(text)) || textCell(text);
}

/** `A`, `B`, … `AA`. */
export function columnLetters(index: number): string {
  return (index < 26 ? '' : columnLetters(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}
