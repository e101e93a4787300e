const decimalPattern = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;

export const isDecimal = (text: string): boolean => decimalPattern.test(text);

/** The number as sign × 0.digits × 10^exponent, with no zero at either end of the digits. */
function normalised(text: string) {
  const [, sign, whole = '', fraction = '', power = '0'] = decimalPattern.exec(text) ?? [];
  const all = whole + fraction;
  const first = all.search(/[1-9]/);
  if (first < 0) return { sign: 0, exponent: 0, digits: '' };
  let end = all.length;
  while (all[end - 1] === '0') end--;
  return { sign: sign === '-' ? -1 : 1, exponent: whole.length - first + Number(power), digits: all.slice(first, end) };
}

export const compareUnits = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** Compares two decimal numbers digit by digit, however many they have. */
export function compareDecimals(left: string, right: string): number {
  const [a, b] = [normalised(left), normalised(right)];
  return a.sign - b.sign || a.sign * (a.exponent - b.exponent || compareUnits(a.digits, b.digits));
}
