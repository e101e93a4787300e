import { type Engine, engines } from '#shared/engine.ts';
import { sqlKeywords } from '../../ui/keywords.ts';
import { languages } from './api.ts';

type Rule = languages.IMonarchLanguageRule;

const number: Rule = [/\d+(?:\.\d*)?(?:e[+-]?\d+)?/, 'number'];

/** Colours only. What runs, and where a statement ends, is decided by the shared scanner. */
function sqlTokens(engine: Engine): languages.IMonarchLanguage {
  const unlessSqlite = (...rules: Rule[]) => (engine === 'sqlite' ? [] : rules);
  return {
    ignoreCase: true,
    keywords: sqlKeywords,
    tokenizer: {
      root: [
        [/--.*/, 'comment'],
        [/\/\*/, 'comment', '@comment'],
        ...unlessSqlite([/e'/, 'string', '@escaped'], [/\$(?:[a-z_]\w*)?\$/, 'string']),
        [/'/, 'string', '@string'],
        [/"[^"]*"?/, 'name'],
        [/\.[a-z_]\w*/, ''],
        [/[a-z_][\w$]*(?=\()/, { cases: { '@keywords': 'keyword', '@default': 'name' } }],
        [/[a-z_][\w$]*/, { cases: { '@keywords': 'keyword', '@default': '' } }],
        [/::/, ''],
        [/[$:@]\w+|\?\d*/, 'number'],
        number,
      ],
      comment: [[/\*\//, 'comment', '@pop'], ...unlessSqlite([/\/\*/, 'comment', '@push']), [/[^*/]+|./, 'comment']],
      string: [
        [/'/, 'string', '@pop'],
        [/[^']+/, 'string'],
      ],
      escaped: [
        [/[^'\\]+|\\.?|''/, 'string'],
        [/'/, 'string', '@pop'],
      ],
    },
  };
}

const envelopeTokens: languages.IMonarchLanguage = {
  tokenizer: {
    root: [
      [/\/\/.*/, 'comment'],
      [/\/\*/, 'comment', '@comment'],
      [/"\$\w+"(?=\s*:)/, 'keyword'],
      [/"(?:[^"\\]|\\.)*"(?=\s*:)/, 'name'],
      [/"(?:[^"\\]|\\.)*"?|'[^']*'?/, 'string'],
      [/[a-zA-Z_$][\w$]*/, { cases: { 'true|false|null': 'keyword', '@default': '' } }],
      number,
    ],
    comment: [
      [/\*\//, 'comment', '@pop'],
      [/[^*]+|./, 'comment'],
    ],
  },
};

const brackets: languages.CharacterPair[] = [
  ['(', ')'],
  ['[', ']'],
  ['{', '}'],
];

/** Each engine is a language of its own name. */
export function registerLanguages(): void {
  for (const id of engines) {
    const pairs = [...brackets, ['"', '"'], ["'", "'"]].map(([open = '', close = '']) => ({ open, close }));
    languages.register({ id });
    languages.setMonarchTokensProvider(id, id === 'mongodb' ? envelopeTokens : sqlTokens(id));
    languages.setLanguageConfiguration(id, {
      comments: { lineComment: id === 'mongodb' ? '//' : '--', blockComment: ['/*', '*/'] },
      brackets,
      autoClosingPairs: pairs.map((pair) => ({ ...pair, notIn: ['string', 'comment'] })),
      surroundingPairs: pairs,
      wordPattern: /[\p{L}\p{N}_$]+/gu,
    });
  }
}
