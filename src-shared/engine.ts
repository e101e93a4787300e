export const engines = ['postgres', 'sqlite', 'duckdb', 'mongodb'] as const;

export type Engine = (typeof engines)[number];
export type SqlDialect = Exclude<Engine, 'mongodb'>;

export const engineNames: Record<Engine, string> = {
  postgres: 'PostgreSQL',
  sqlite: 'SQLite',
  duckdb: 'DuckDB',
  mongodb: 'MongoDB',
};
