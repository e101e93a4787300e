import type { ColumnInfo } from '#shared/inventory.ts';
import { sampling } from '#shared/mongo/sampling.ts';
import { asBuffer, typeNames, valueEnd, zeroAfter } from './bson-layout.ts';

interface Field {
  /** How often each type byte was seen. */
  types: Map<number, number>;
  children: Map<string, Field>;
}

const subdocument = 0x03;

/** The paths and types of some documents. Arrays stay closed. At the cap, shallow paths are kept before deep ones. */
export class Sample {
  documents = 0;
  readonly #root = new Map<string, Field>();
  readonly #levels: Field[][] = Array.from({ length: sampling.depth }, () => []);

  add(document: Uint8Array): void {
    this.documents++;
    this.#visit(asBuffer(document), 0, this.#root, 0);
  }

  #visit(bson: Buffer, start: number, fields: Map<string, Field>, depth: number): void {
    const level = this.#levels[depth];
    if (!level) return;
    let at = start + 4;
    for (let type = bson[at]; type; type = bson[at]) {
      const keyEnd = zeroAfter(bson, at + 1);
      const key = bson.toString('utf8', at + 1, keyEnd);
      at = valueEnd(bson, type, keyEnd + 1);
      let field = fields.get(key);
      if (!field) {
        if (level.length > sampling.fields) continue;
        field = { types: new Map(), children: new Map() };
        fields.set(key, field);
        level.push(field);
      }
      field.types.set(type, (field.types.get(type) ?? 0) + 1);
      if (type === subdocument) this.#visit(bson, keyEnd + 1, field.children, depth + 1);
    }
  }

  describe(): { columns: ColumnInfo[]; fieldsTruncated: boolean } {
    const seen = this.#levels.flat();
    const kept = new Set(seen.slice(0, sampling.fields));
    const list = (fields: Map<string, Field>, prefix: string): ColumnInfo[] =>
      [...fields].flatMap(([key, field]) => {
        if (!kept.has(field)) return [];
        const types = [...field.types].toSorted((a, b) => b[1] - a[1]).map(([type]) => typeNames[type]);
        const column: ColumnInfo = { name: prefix + key, type: types.join(' | ') };
        if (key.includes('.')) column.comment = 'The dot is part of this name, so only $getField reaches it.';
        return [column, ...list(field.children, `${column.name}.`)];
      });
    return { columns: list(this.#root, ''), fieldsTruncated: seen.length > kept.size };
  }
}
