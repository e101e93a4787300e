import { Database } from 'lucide-react';
import type { Connection } from '#shared/connection.ts';

export function ConnectionMark({ connection: { color } }: { connection: Connection }) {
  return <Database style={{ color: color ? `var(--color-${color})` : 'var(--text-muted)' }} />;
}
