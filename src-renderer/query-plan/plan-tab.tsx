import { ListTree, RotateCw, Square, Timer } from 'lucide-react';
import { useState } from 'react';
import type { QueryPlan } from '#shared/query-plan.ts';
import type { Tab } from '#shared/rpc/tabs.ts';
import { useConnection } from '../connections/store.ts';
import {
  Badge,
  Button,
  Code,
  Empty,
  ErrorState,
  formatDuration,
  IconButton,
  Loading,
  PaneHeader,
  Segmented,
} from '../ui/index.ts';
import { PlanSteps } from './plan-steps.tsx';
import styles from './plan.module.css';
import { loadPlan, stopPlan, usePlans } from './store.ts';

const views = [
  { value: 'steps', label: 'Steps' },
  { value: 'raw', label: 'Engine’s output' },
] as const;

function Standing({ plan: { analyzed, roots } }: { plan: QueryPlan }) {
  const elapsedMs = roots[0]?.actualMs;
  if (!analyzed) return <Badge>Estimated, not measured</Badge>;
  return <Badge tone="accent">Measured{elapsedMs !== undefined && `: it ran in ${formatDuration(elapsedMs)}`}</Badge>;
}

export function PlanTab({ tab }: { tab: Tab }) {
  const { plan, error, pending } = usePlans((plans) => plans[tab.id]) ?? {};
  const engine = useConnection(tab.connectionId)?.address.engine;
  const [view, setView] = useState<'steps' | 'raw'>('steps');
  const estimate = () => loadPlan(tab.id, false);

  function body() {
    if (pending) return <Loading label={pending.analyze ? 'Running the statement to measure it…' : 'Planning…'} />;
    if (error)
      return <ErrorState title="No plan" error={error} actions={<Button onPress={estimate}>Estimate again</Button>} />;
    if (!plan) {
      return (
        <Empty icon={ListTree} title="No plan yet" actions={<Button onPress={estimate}>Show the plan</Button>}>
          An estimated plan does not run the statement.
        </Empty>
      );
    }
    return (
      <div className={styles.scroller} role="group" aria-label="Plan steps" tabIndex={0}>
        {view === 'steps' ? (
          <PlanSteps plan={plan} />
        ) : (
          <Code className={styles.raw} variant="bare" language="text" text={plan.raw} />
        )}
      </div>
    );
  }

  const actions = pending ? (
    <Button size="sm" icon={Square} onPress={() => stopPlan(tab.id)}>
      Stop
    </Button>
  ) : (
    <>
      <IconButton icon={RotateCw} label="Estimate again" onPress={estimate} />
      <Button size="sm" icon={Timer} onPress={() => loadPlan(tab.id, true)}>
        Run and analyse
      </Button>
    </>
  );

  return (
    <div className="fill">
      <PaneHeader actions={actions}>
        <Segmented label="View" value={view} options={views} onChange={setView} />
        {plan && !pending && <Standing plan={plan} />}
      </PaneHeader>
      <div className={styles.statement} role="group" aria-label="Planned statement" tabIndex={0}>
        <Code variant="bare" text={typeof tab.state === 'string' ? tab.state : ''} language={engine} />
      </div>
      {body()}
    </div>
  );
}
