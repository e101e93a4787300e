import type { SqlDialect } from '#shared/engine.ts';
import { distinctNames } from '#shared/result.ts';
import { quoteIdentifier, sqlLiteral } from '#shared/sql/quote.ts';
import { decodeRows } from '../../providers/row-batch.ts';
import type { Format } from './format.ts';

const rowsPerStatement = 500;

/** INSERT statements for the engine that the rows came from. `table` is already quoted. */
export function sqlInserts(table: string, dialect: SqlDialect): Format {
  return (columns) => {
    const names = distinctNames(columns, dialect === 'postgres' ? undefined : (name) => name.toLowerCase());
    const opening = `INSERT INTO ${table} (${names.map(quoteIdentifier).join(', ')}) VALUES\n`;
    return {
      head: '',
      rows(batch) {
        const tuples = decodeRows(batch).map(
          (row) => `  (${row.map((cell, index) => sqlLiteral(cell, columns[index]!, dialect)).join(', ')})`,
        );
        let text = '';
        while (tuples.length > 0) text += `${opening}${tuples.splice(0, rowsPerStatement).join(',\n')};\n`;
        return text;
      },
      tail: () => '',
    };
  };
}
