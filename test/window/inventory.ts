/** `table('public.orders', 'id total')` */
export function table(qualified: string, columns = '', more = {}) {
  const dot = qualified.indexOf('.');
  return {
    schema: qualified.slice(0, dot),
    name: qualified.slice(dot + 1),
    kind: 'table',
    columns: columns
      .split(' ')
      .filter(Boolean)
      .map((name) => ({ name, type: 'text' })),
    primaryKey: [],
    foreignKeys: [],
    indexes: [],
    ...more,
  };
}

export const inventoryOf = (...tables) => ({
  tables,
  searchPath: ['public'],
  sampled: false,
  truncated: false,
  serverVersion: '',
});
