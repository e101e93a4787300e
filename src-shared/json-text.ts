/** JSON handled as text, so that numbers keep their digits and keys their order. Text that was cut short is accepted. */

/** The offset after the string that opens at `start`. */
function stringEnd(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text[before] === '\\') before--;
    if ((at - before) % 2 === 1) return at + 1;
  }
  return text.length;
}

/** The value of a string literal. */
export function unquote(literal: string): string {
  if (!literal.includes('\\')) return literal.slice(1, literal.length > 1 && literal.endsWith('"') ? -1 : undefined);
  try {
    return JSON.parse(literal) as string;
  } catch {
    return literal.slice(1);
  }
}

/** The members of an object, or the items of an array under their positions, each as it is written. */
export function jsonChildren(text: string): [key: string, value: string][] {
  const children: [string, string][] = [];
  let depth = 0;
  let start = 0;
  let key: string | undefined;
  const take = (end: number) => {
    const value = text.slice(start, end).trim();
    if (value && (key !== undefined || isArray)) children.push([key ?? String(children.length), value]);
    key = undefined;
    start = end + 1;
  };
  const isArray = text.trimStart().startsWith('[');
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = stringEnd(text, at) - 1;
    else if (character === '{' || character === '[') {
      if (++depth === 1) start = at + 1;
    } else if (character === '}' || character === ']') {
      if (--depth === 0) take(at);
    } else if (depth === 1 && character === ',') take(at);
    else if (depth === 1 && character === ':') {
      key = unquote(text.slice(start, at).trim());
      start = at + 1;
    }
  }
  if (depth > 0) take(text.length);
  return children;
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Levels past this are indented no further, so that the output stays proportional to the input. */
const deepestIndent = 32;
const emptyContainer = /\{\s*\}|\[\s*\]/y;

/** Indents JSON. Only white space outside strings changes. */
export function formatJson(text: string): string {
  let formatted = '';
  let depth = 0;
  const newLine = () => `\n${'  '.repeat(Math.max(0, Math.min(depth, deepestIndent)))}`;
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '"') {
      const end = stringEnd(text, at);
      formatted += text.slice(at, end);
      at = end - 1;
    } else if (character === '{' || character === '[') {
      emptyContainer.lastIndex = at;
      if (emptyContainer.test(text)) {
        at = emptyContainer.lastIndex - 1;
        formatted += character + text.charAt(at);
      } else {
        depth++;
        formatted += character + newLine();
      }
    } else if (character === '}' || character === ']') {
      depth--;
      formatted += newLine() + character;
    } else if (character === ',') formatted += `,${newLine()}`;
    else if (character === ':') formatted += ': ';
    else if (character > ' ') formatted += character;
  }
  return formatted;
}
