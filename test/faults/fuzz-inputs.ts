import * as fc from 'fast-check';

const words = (text: string) => text.trim().split(/\s+/);
const blanks = [' ', '\n', '\r', '\t', '\0', '\u00a0', '\ufeff', '\ud800', '😀'];

/** For each language: pieces of its syntax, and whole texts to damage. */
export const languages = {
  sql: {
    pieces: [
      ...blanks,
      ...words(
        String.raw`; ( ) [ ] { } , . = ' '' " ${'`'} \ $$ $a$ $1 :a ? @ -- /* */ E' U&' x' 1 1e :: - t :// password= pwd`,
      ),
      ...words(`SELECT WITH RECURSIVE AS FROM JOIN WHERE INTO VALUES INSERT UPDATE DELETE DROP ALTER TYPE CREATE TRIGGER
        FUNCTION BEGIN ATOMIC END CASE EXPLAIN ANALYZE PRAGMA COPY MERGE SEARCH SET FOR OR TABLE PASSWORD TO`).map(
        (word) => ` ${word} `,
      ),
      ' WITH a AS (',
      '(1),',
      ' AS (SELECT 1), a',
      ' nextval(',
    ],
    texts: [
      'WITH a AS (SELECT 1), b (n) AS MATERIALIZED (DELETE FROM t RETURNING *) SELECT * FROM a JOIN b USING (n)',
      "CREATE TRIGGER g AFTER INSERT ON t BEGIN SELECT CASE WHEN 1 THEN ';' END; END; SELECT 2",
      "ALTER ROLE r PASSWORD 'one' /* postgres://u:two@h/d */; DO $x$ BEGIN PERFORM 'password=three'; END $x$",
      "EXPLAIN (ANALYZE off) INSERT INTO s.t VALUES (1, E'\\''), (:a, $1) ON CONFLICT DO UPDATE SET a = 1",
      'SELECT "a", (SELECT max(n) FROM t) FROM t, u WHERE a IN (1, 2) -- note',
    ],
  },
  json: {
    pieces: [
      ...blanks,
      ...words(
        String.raw`{ } [ ] , : ; " ' \ \u0024 // /* */ 1 -0 1e999 null true db. {} "a" {"a": "__proto__": "constructor":`,
      ),
      ...words(`collection operation filter pipeline options find aggregate from coll db $out $merge $where $function
        $lookup $unionWith $facet $match`).flatMap((word) => [`"${word}"`, `"${word}":`, `{"${word}":"t"},`]),
    ],
    texts: [
      '{"collection":"t","operation":"find","filter":{"a":{"$gt":1}},"options":{"limit":5}}',
      '{"collection":"t","operation":"aggregate","pipeline":[{"$match":{}},{"$out":"u"}]}',
      '{"collection":"t","operation":"updateMany","filter":{},"update":{"$set":{"a":[1,"x"]}}}',
      '{"find":"t","filter":{"a":{"$in":[1,2]}}}',
      '{"aggregate":"t","pipeline":[{"$facet":{"a":[{"$lookup":{"from":"u","pipeline":[{"$match":{}}],"as":"b"}}]}}]}',
    ],
  },
  shell: {
    pieces: [
      ...blanks,
      ...words(String.raw`db .t .a .find( .find() .limit(1) .sort({a:1}) .aggregate( ( ) [ ] { } , : ; ' " ${'`'} \ / /a/g - + ! ? ?. ...
        => 1 0x1f 1e999 1n .5 a a: {a: null NaN ObjectId( ISODate( Timestamp( BinData( RegExp( '1' __proto__ // /* */`),
      'new ',
      'await ',
      'new Date(',
    ],
    texts: [
      "db.t.find({ a: /x/i, b: ObjectId('65a000000000000000000000') }, { a: 1 }).sort({ a: -1 }).limit(5)",
      "await db.getCollection('a.b').aggregate([{ $match: { at: ISODate('2025-01-31'), s: Timestamp(1, 2) } }])",
      'db.t.updateOne({}, { $set: { n: 12345678901234567890n, list: [1.5, null, `x`] } }, { upsert: true })',
    ],
  },
  address: {
    pieces: [
      ...blanks,
      ...words(String.raw`postgres:// mongodb:// mongodb+srv:// jdbc:postgresql: // / : @ ? & = , # % %zz %ff %00 %2F [ ] ::1 ' \ + h 0
        5432 99999 host= port= dbname= user= password= sslmode= __proto__=`),
    ],
    texts: [
      'postgresql://u:p%40ss@[::1]:5432/d?sslmode=require&application_name=a',
      'mongodb://u:p@h:1,i:2/d?replicaSet=r&authSource=admin',
      'mongodb+srv://u:p@h.example.test/d',
      'jdbc:postgresql://h/d?user=u&password=p',
      "host=h port=5432 dbname='a b' password='it\\'s'",
    ],
  },
};

export type Language = (typeof languages)['sql'];

export const runOf = ({ pieces }: Language, maxLength: number) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((chosen) => chosen.join(''));

/** Pieces in any order, or a whole text with some cut out and put in. */
export function textIn(language: Language) {
  const edit = fc.tuple(fc.nat(130), fc.nat(6), runOf(language, 2));
  const damaged = fc
    .tuple(fc.constantFrom(...language.texts), fc.array(edit, { maxLength: 3 }))
    .map(([whole, edits]) =>
      edits.reduce((text, [at, cut, added]) => text.slice(0, at) + added + text.slice(at + cut), whole),
    );
  return fc.oneof(runOf(language, 25), damaged);
}
