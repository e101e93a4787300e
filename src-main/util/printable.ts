const names: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };
const escape = (character: string) => names[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Text on one line of a terminal, which would obey its control characters. */
export const printable = (text: string) => text.replaceAll(/[\p{Cc}\p{Bidi_Control}]/gu, escape);

/** The same for text whose lines and tabs are meant. */
export const printableLines = (text: string) => text.replaceAll(/[^\n\t]+/g, printable);
