const plainNumber = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** Whether a spreadsheet would run this text as a formula. A leading apostrophe keeps it text. */
export function runsAsFormula(text: string): boolean {
  return /^(?:[\t\r]|\s*[=+\-@])/.test(text) && !plainNumber.test(text);
}
