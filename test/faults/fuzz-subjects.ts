import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { parseConnectionString } from '#shared/connection-string/parse.ts';
import { connectionSchema } from '#shared/connection.ts';
import { CandorError } from '#shared/errors.ts';
import { classifyEnvelope } from '#shared/mongo/effect.ts';
import { parseEnvelope } from '#shared/mongo/envelope.ts';
import { checkReadCommand } from '#shared/mongo/rejector.ts';
import { shellToEnvelope } from '#shared/mongo/shell.ts';
import { classifySql } from '#shared/sql/guard.ts';
import { maskSecrets } from '#shared/sql/mask.ts';
import { tokenize } from '#shared/sql/tokens.ts';
import { splitStatements } from '#shared/statements.ts';
import { languages, textIn } from './fuzz-inputs.ts';

export const dialects = ['sqlite', 'postgres', 'duckdb'] as const;

/** Undefined for a refusal. Any other error is a fault. */
export function unlessRefused<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof CandorError)) throw error;
    return undefined;
  }
}

function assertSpans(statements, text: string, engine) {
  let last = 0;
  for (const statement of statements) {
    assert(last <= statement.start && statement.start < statement.end);
    assert.equal(text.slice(statement.start, statement.end), statement.text);
    assert.equal(splitStatements(statement.text, engine).length, 1);
    last = statement.end;
  }
}

const keysIn = (node): string[] => [
  ...(node.members ?? []).flatMap(({ key, value }) => [key, ...keysIn(value)]),
  ...(node.items ?? []).flatMap(keysIn),
];

/** Each reader, and what must hold of whatever it accepts. */
export const subjects = {
  'SQL splitter': {
    language: languages.sql,
    read: splitStatements,
    holds(statements, text, dialect) {
      assertSpans(statements, text, dialect);
      for (const { key, start } of tokenize(text, dialect)) {
        assert(
          key === ';' || statements.some((span) => span.start <= start && start < span.end),
          'A token was dropped.',
        );
      }
    },
  },
  guard: {
    language: languages.sql,
    read: classifySql,
    holds({ effect, violation, confirm }, text, dialect) {
      if (effect === 'destructive') assert(confirm);
      if (violation !== undefined) return;
      assert.equal(effect, 'reads');
      assert.equal(splitStatements(text, dialect).length, 1);
      assert(classifySql(`${text}\n; DROP TABLE t`, dialect).violation || text.includes('/*'));
      assert.equal(classifySql(`DROP TABLE t; ${text}`, dialect).effect, 'destructive');
    },
  },
  masking: {
    language: languages.sql,
    read: maskSecrets,
    holds(masked, text, dialect) {
      assert(masked === text || masked.includes('***'));
      assert(!maskSecrets(`ALTER ROLE r PASSWORD 'hunter2'; ${text}`, dialect).includes('hunter2'));
    },
  },
  'envelope splitter': {
    language: languages.json,
    read: (text) => splitStatements(text, 'mongodb'),
    holds: (statements, text) => assertSpans(statements, text, 'mongodb'),
  },
  envelope: {
    language: languages.json,
    read: parseEnvelope,
    holds({ operation, pipeline }, text) {
      const stages = pipeline?.items.flatMap(({ members }) => members.map(({ key }) => key)) ?? [];
      const writes = /^(insert|update|delete)/.test(operation) || stages.includes('$out') || stages.includes('$merge');
      assert.equal(classifyEnvelope(text).effect !== 'reads', writes);
      assert.equal(splitStatements(text, 'mongodb').length, 1);
    },
  },
  rejector: {
    language: languages.json,
    read: checkReadCommand,
    holds({ root, collections }) {
      assert.match(root.members[0].key, /^(find|aggregate|count|distinct)$/);
      assert(!keysIn(root).some((key) => /^\$(out|merge|where|function|accumulator)$/.test(key)));
      assert.equal(collections[0], root.members[0].value.value);
    },
  },
  'shell conversion': {
    language: languages.shell,
    read: shellToEnvelope,
    holds: (envelope) => assert.equal(parseEnvelope(envelope).operation, JSON.parse(envelope).operation),
  },
  'connection strings': {
    language: languages.address,
    read: parseConnectionString,
    holds({ name, address }) {
      connectionSchema.parse({ id: 'id', name, address });
      assert(!Object.keys(address.options ?? {}).includes('password') || address.engine === 'mongodb');
    },
  },
};

export const inputsOf = ({ language }) => fc.tuple(textIn(language), fc.constantFrom(...dialects));

export function check({ read, holds }, [text, dialect]): void {
  const result = unlessRefused(() => read(text, dialect));
  if (result !== undefined) holds(result, text, dialect);
}
