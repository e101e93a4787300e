/** Whole seconds from an origin, and the nanoseconds after them. */
export interface Moment {
  seconds: number;
  nanoseconds: number;
  /** Seconds east of UTC, if the text names a zone. They are already taken off `seconds`. */
  offset?: number;
}

const day = 86_400;
const date = String.raw`([+-]?\d{4,})-(\d\d)-(\d\d)( \(BC\))?`;
const time = String.raw`(\d\d?):(\d\d)(?::(\d\d)(?:\.(\d{1,9}))?)?`;
const zone = String.raw`(Z|([+-])(\d\d)(?::?(\d\d)(?::(\d\d))?)?)`;
const momentPattern = new RegExp(`^(?=.)(?:${date})?(?:[ T]?${time} ?${zone}?)?( BC)?$`);

const secondsOf = (hours = '0', minutes = '0', seconds = '0') =>
  Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
const nanosecondsOf = (fraction = '') => Number(fraction.padEnd(9, '0'));

/** The calendar repeats every 400 years, which brings any year within the range of `Date`. */
function daysSinceEpoch(year: number, month: number, dayOfMonth: number): number {
  const cycles = Math.floor(year / 400) - 5;
  return Date.UTC(year - cycles * 400, month - 1, dayOfMonth) / (day * 1000) + cycles * 146_097;
}

/** A date, a time of day or both, in the ISO forms that the engines print. */
export function parseMoment(text: string): Moment | undefined {
  const match = momentPattern.exec(text);
  if (!match)
    return /^-?infinity$/i.test(text) ? { seconds: text[0] === '-' ? -Infinity : Infinity, nanoseconds: 0 } : undefined;
  const [, year, month, dayOfMonth, era, hours, minutes, seconds, fraction, zoned, sign, ...rest] = match;
  if (Number(month) > 12 || Number(dayOfMonth) > 31 || Number(hours) > 24 || Number(minutes) > 59) return undefined;
  const beforeChrist = era ?? rest[3];
  const days = year
    ? daysSinceEpoch(beforeChrist ? 1 - Number(year) : Number(year), Number(month), Number(dayOfMonth))
    : 0;
  const offset = zoned ? (sign === '-' ? -1 : 1) * secondsOf(rest[0], rest[1], rest[2]) : undefined;
  return {
    seconds: days * day + secondsOf(hours, minutes, seconds) - (offset ?? 0),
    nanoseconds: nanosecondsOf(fraction),
    offset,
  };
}

const unitSeconds: Record<string, number> = { year: 360 * day, mon: 30 * day, day, hour: 3600, min: 60, sec: 1 };
const intervalPart =
  /([+-]?\d+) (year|mon|day|hour|min|sec)[a-z]* ?|([+-]?)(\d+):(\d\d)(?::(\d\d)(?:\.(\d{1,9}))?)?$/gy;

/** An interval, with the 30-day month by which PostgreSQL and DuckDB order them. */
export function parseInterval(text: string): Moment | undefined {
  const moment = { seconds: 0, nanoseconds: 0 };
  let read = 0;
  for (const [part, count, unit, sign, hours, minutes, seconds, fraction] of text.matchAll(intervalPart)) {
    read += part.length;
    const direction = sign === '-' ? -1 : 1;
    moment.seconds += unit ? Number(count) * (unitSeconds[unit] ?? 0) : direction * secondsOf(hours, minutes, seconds);
    moment.nanoseconds += direction * nanosecondsOf(fraction);
  }
  if (read === 0 || read < text.length) return undefined;
  return moment.nanoseconds < 0 ? { seconds: moment.seconds - 1, nanoseconds: moment.nanoseconds + 1e9 } : moment;
}
