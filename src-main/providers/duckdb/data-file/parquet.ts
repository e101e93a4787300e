import { quoteIdentifier } from '#shared/sql/quote.ts';
import { select } from '../connection.ts';
import { readEngineError } from '../errors.ts';
import { badFile, checkWidth, pathLiteral, type Source, type SourceContext } from './source.ts';

export async function openParquet({ path, connection, signal }: SourceContext): Promise<Source> {
  const from = `read_parquet(${pathLiteral(path)}, hive_partitioning = false)`;
  try {
    const columns = await select<{ column_name: string; column_type: string }>(connection, `DESCRIBE FROM ${from}`);
    const [size] = await select<{ count: bigint }>(connection, `SELECT count(*) AS count FROM ${from}`);
    checkWidth(columns.length);
    return {
      from,
      rowCount: Number(size!.count),
      notes: [],
      columns: columns.map(({ column_name: name, column_type: type }) => {
        const value = quoteIdentifier(name);
        return { name, text: `CAST(${value} AS VARCHAR)`, declared: { type, value } };
      }),
      place: async (row) => `Row ${row + 1}`,
    };
  } catch (error) {
    signal.throwIfAborted();
    throw badFile(path, `It is damaged or is not a Parquet file. ${readEngineError(error).message}`);
  }
}
