/** A label of at most `length` characters, which shows that it was cut. */
export const clip = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
