/** A positive whole number as people type it, such as `32768`, `32,768` or `32 768`. Undefined for anything else. */
export function wholeNumber(text: string): number | undefined {
  const isWhole = /^(\d{1,12}|\d{1,3}([, ]\d{3}){1,3})$/.test(text.trim());
  return (isWhole && Number(text.replaceAll(/\D/g, ''))) || undefined;
}
