/** Tokenizers differ. Three bytes a token errs on the safe side for names, SQL and JSON. */
export const bytesPerToken = 3;

export const estimateTokens = (text: string): number => Math.ceil(Buffer.byteLength(text) / bytesPerToken);

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}… [cut]` : text;
