import { CircleX, TriangleAlert, WandSparkles } from 'lucide-react';
import { Button } from '../../ui/index.ts';
import styles from '../editor.module.css';
import { applyFix, useProblems } from './store.ts';

/** Says what the first underline means, with its fix in reach of one click. */
export function ProblemBar() {
  const { problems } = useProblems();
  const problem = problems.find(({ fix }) => fix) ?? problems[0];
  const { severity, message, fix } = problem ?? {};
  return (
    <div role="status" aria-label="Problems">
      {problem && (
        <div className={styles.problem} data-tone={severity === 'error' ? 'danger' : 'warning'}>
          {severity === 'error' ? <CircleX /> : <TriangleAlert />}
          <p className="truncate" title={message}>
            {message}
          </p>
          {problems.length > 1 && <small>and {problems.length - 1} more</small>}
          {fix && (
            <Button size="sm" icon={WandSparkles} shortcut="Alt+Enter" onPress={() => applyFix(fix)}>
              {fix.title}
            </Button>
          )}
        </div>
      )}
    </div>
  );
}
