import { lazy, Suspense } from 'react';
import styles from './model-text.module.css';

const Markdown = lazy(() => import('./markdown.tsx'));

/** What a model wrote. `marks` are figures to point out in it. */
export function ModelText({ text, marks = [] }: { text: string; marks?: string[] }) {
  return (
    <div className={styles.text}>
      <Suspense fallback={<p>{text}</p>}>
        <Markdown text={text} marks={marks} />
      </Suspense>
    </div>
  );
}
