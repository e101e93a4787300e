import type { ReactNode } from 'react';
import type { Engine } from '#shared/engine.ts';
import { classes } from './classes.ts';
import styles from './code.module.css';
import { sqlKeywords } from './keywords.ts';

const HIGHLIGHTED_CHARACTERS = 20_000;

const number = String.raw`(?<number>\b\d+(?:\.\d+)?(?:e[+-]?\d+)?\b)`;
const quoted = String.raw`"(?:[^"\\]|\\.)*"`;
const patterns = {
  sql: new RegExp(
    String.raw`(?<comment>--.*|/\*[^]*?(?:\*/|$))|(?<string>'[^']*'?)|(?<name>"[^"]*"?)|(?<keyword>\b(?:${sqlKeywords.join('|')})\b)|${number}`,
    'gi',
  ),
  json: new RegExp(
    String.raw`(?<name>${quoted}(?=\s*:))|(?<string>${quoted}?)|(?<keyword>\b(?:true|false|null)\b)|${number}`,
    'gi',
  ),
};

function highlight(text: string, pattern: RegExp): ReactNode[] {
  const parts: ReactNode[] = [];
  let end = 0;
  for (const match of text.slice(0, HIGHLIGHTED_CHARACTERS).matchAll(pattern)) {
    const [kind] = Object.entries(match.groups ?? {}).find(([, found]) => found) ?? [];
    parts.push(
      text.slice(end, match.index),
      <span key={match.index} style={{ color: `var(--syntax-${kind})` }}>
        {match[0]}
      </span>,
    );
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}

interface CodeProps {
  text: string;
  language?: Engine | 'sql' | 'json' | 'text';
  /** `block` has its own background, `bare` has none, and `line` is cut to one line. */
  variant?: 'block' | 'bare' | 'line';
  className?: string;
}

/** Read-only highlighted text, without the editor. */
export function Code({ text, language = 'sql', variant = 'block', className }: CodeProps) {
  const pattern = language === 'json' || language === 'mongodb' ? patterns.json : patterns.sql;
  return (
    <code className={classes(styles.code, styles[variant], className)}>
      {language === 'text' ? text : highlight(text, pattern)}
    </code>
  );
}
