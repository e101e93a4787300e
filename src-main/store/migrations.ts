/** The nth script takes the store from format n to n + 1. A released script never changes. */
export const migrations = [
  `
  CREATE TABLE audit_calls (
    id INTEGER PRIMARY KEY,
    request_id TEXT NOT NULL,
    occurred_at TEXT NOT NULL,
    user_sub TEXT NOT NULL,
    user_email TEXT,
    groups TEXT NOT NULL,
    mode TEXT NOT NULL,
    tool TEXT NOT NULL,
    server_name TEXT,
    database_name TEXT,
    db_type TEXT,
    outcome TEXT NOT NULL,
    elapsed_ms INTEGER,
    row_count INTEGER,
    truncated INTEGER,
    agent_client TEXT,
    ip TEXT,
    process_id INTEGER NOT NULL,
    reason TEXT,
    error_message TEXT,
    sql TEXT
  ) STRICT;
  CREATE INDEX audit_calls_running ON audit_calls (process_id) WHERE outcome = 'running';

  CREATE TABLE connections (id TEXT PRIMARY KEY, definition TEXT NOT NULL) STRICT;
  CREATE TABLE secrets (key TEXT PRIMARY KEY, ciphertext BLOB NOT NULL) STRICT;
  CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

  CREATE TABLE tabs (id TEXT PRIMARY KEY, definition TEXT NOT NULL, closed_at TEXT) STRICT;
  CREATE TABLE tab_texts (id TEXT PRIMARY KEY, text TEXT NOT NULL) STRICT;

  CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    connection_id TEXT NOT NULL,
    ran_at TEXT NOT NULL,
    elapsed_ms INTEGER NOT NULL,
    row_count INTEGER,
    failed INTEGER NOT NULL,
    statement TEXT NOT NULL
  ) STRICT;
  CREATE TABLE saved_queries (id TEXT PRIMARY KEY, name TEXT NOT NULL, connection_id TEXT, text TEXT NOT NULL) STRICT;

  CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    conversation_id TEXT NOT NULL,
    connection_id TEXT NOT NULL,
    mode TEXT NOT NULL,
    question TEXT NOT NULL,
    started_at TEXT NOT NULL,
    process_id INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX runs_by_conversation ON runs (conversation_id, started_at);
  CREATE TABLE run_events (
    id INTEGER PRIMARY KEY,
    run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    event TEXT NOT NULL
  ) STRICT;
  CREATE INDEX run_events_by_run ON run_events (run_id);
  `,
];
