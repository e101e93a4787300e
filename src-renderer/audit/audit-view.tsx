import { FilePlus2, ScrollText } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { AuditRow } from '#shared/audit.ts';
import { useConnections } from '../connections/store.ts';
import { Grid, type GridAction, listSource } from '../grid/index.ts';
import { openQuery } from '../tabs/store.ts';
import {
  attempt,
  Checkbox,
  Empty,
  ErrorState,
  Loading,
  PaneHeader,
  plural,
  SearchField,
  Select,
  Switch,
} from '../ui/index.ts';
import styles from './audit.module.css';
import { auditCells, auditColumns, outcomeColumn, statementColumn } from './columns.ts';
import { type CallFilter, useCalls } from './use-calls.ts';

const optionsOf = (labels: [value: string, label: string][]) => labels.map(([value, label]) => ({ value, label }));

const modes = optionsOf([
  ['', 'Any mode'],
  ['person', 'Person'],
  ['plan', 'Plan'],
  ['auto', 'Auto'],
  ['gateway', 'Gateway'],
]);
const outcomes = optionsOf([
  ['', 'Any outcome'],
  ['success', 'Success'],
  ['problems', 'Problems'],
  ['running', 'Running'],
  ['cancelled', 'Cancelled'],
]);

/** Every call that went through the door, newest first. */
export function AuditView() {
  const [filter, setFilter] = useState<CallFilter>({});
  const [live, setLive] = useState(true);
  const { filter: answered, calls, hasOlder, error, loadOlder } = useCalls(filter, live);
  const source = useMemo(() => listSource(auditColumns, calls, auditCells), [calls]);
  const { connections } = useConnections();
  const servers = new Set([
    ...connections.map(({ name }) => name),
    ...calls.map((call) => call.server_name),
    filter.serverName,
  ]);
  const serverOptions = optionsOf([
    ['', 'Any connection'],
    ...[...servers].flatMap((name): [string, string][] => (name ? [[name, name]] : [])),
  ]);

  const bind = (key: 'text' | 'mode' | 'outcome' | 'serverName') => ({
    value: filter[key] ?? '',
    onChange: (value: string) => setFilter({ ...filter, [key]: value || undefined }),
  });

  function actionsOn(call?: AuditRow): GridAction[] {
    const connectionId = connections.find(({ name }) => name === call?.server_name)?.id;
    const text = call?.sql;
    return text && connectionId
      ? [{ label: 'Open in a new tab', icon: FilePlus2, run: () => openQuery({ connectionId, text }) }]
      : [];
  }

  return (
    <section className="fill" aria-label="Audit trail">
      <PaneHeader
        className={styles.header}
        actions={
          <Switch checked={live} onChange={setLive}>
            Live
          </Switch>
        }
      >
        <SearchField label="Search the trail" className={styles.search} {...bind('text')} />
        <Select label="Connection" hideLabel options={serverOptions} {...bind('serverName')} />
        <Select label="Mode" hideLabel options={modes} {...bind('mode')} />
        <Select label="Outcome" hideLabel options={outcomes} {...bind('outcome')} />
      </PaneHeader>
      {error ? (
        <ErrorState title="The audit trail cannot be read" error={error} />
      ) : !answered ? (
        <Loading />
      ) : calls.length === 0 ? (
        <Empty icon={ScrollText} title={Object.values(answered).some(Boolean) ? 'No call matches' : 'No calls yet'}>
          Everything that reaches a database is recorded here, whether you, the agent or an MCP client asked for it.
        </Empty>
      ) : (
        <Grid
          key={JSON.stringify(answered)}
          source={source}
          label="Calls"
          decorate={({ row, column }) => {
            const { outcome, sql, tool } = calls[row] ?? {};
            if (column === statementColumn && sql === null) return { placeholder: tool };
            if (column !== outcomeColumn || outcome === 'success' || outcome === 'cancelled') return undefined;
            return { tone: outcome === 'running' ? 'highlighted' : 'failed' };
          }}
          cellActions={({ row }) => actionsOn(calls[row])}
          // New calls would move the rows from under a person who is reading them.
          onSelect={() => setLive(false)}
          onReachEnd={() => {
            setLive(false);
            if (hasOlder) attempt(loadOlder);
          }}
        />
      )}
      <div className={styles.footer}>
        <span>
          {hasOlder ? `The newest ${plural(calls.length, 'call')}. Scroll for more.` : plural(calls.length, 'call')}
        </span>
        <Checkbox checked={filter.typing ?? false} onChange={(typing) => setFilter({ ...filter, typing })}>
          Include checks made while typing
        </Checkbox>
      </div>
    </section>
  );
}
