import { Undo2 } from 'lucide-react';
import { useRef, useState } from 'react';
import type { Connection } from '#shared/connection.ts';
import { CandorError } from '#shared/errors.ts';
import type { TableRef } from '#shared/inventory.ts';
import { readableJson } from '#shared/mongo/edit.ts';
import type { Tab } from '#shared/rpc/tabs.ts';
import { api } from '../api.ts';
import { connectionById, withPassword } from '../connections/store.ts';
import {
  Button,
  Code,
  Dialog,
  ErrorNotice,
  formatCount,
  IconButton,
  Loading,
  Notice,
  plural,
  showDialog,
  toast,
  useAsync,
  useTask,
} from '../ui/index.ts';
import { placeOf } from './place.ts';
import { changeOf, changeTable, readAgain, stage, type Staged, type StagedRow, useTableState } from './store.ts';
import styles from './tables.module.css';

const listed = 200;
const shownCharacters = 10_000;

const shortened = (text: string) =>
  text.length <= shownCharacters
    ? text
    : `${text.slice(0, shownCharacters)}\n… and ${formatCount(text.length - shownCharacters)} more characters`;

/** Deletes run first and inserts last, so that a new row can take a key that an old one gives up. */
const rank = ({ before, removed }: StagedRow) => (removed ? 0 : before ? 1 : 2);
const inOrder = (staged: Staged) => [...staged].toSorted(([, a], [, b]) => rank(a) - rank(b));

interface ReviewProps {
  tabId: string;
  connection: Connection;
  table: TableRef;
  close(): void;
}

function Review({ tabId, connection, table, close }: ReviewProps) {
  const { staged } = useTableState(tabId);
  const applying = useTask();
  const stopper = useRef<AbortController>(undefined);
  const [failedId, setFailedId] = useState<string>();
  const { id: connectionId, address, name } = connection;
  const documents = address.engine === 'mongodb';
  const {
    value: plan,
    error,
    loading,
  } = useAsync(
    async (signal) => {
      const rows = inOrder(staged);
      const request = { connectionId, table, changes: rows.map(([, row]) => changeOf(row)) };
      return { ids: rows.map(([id]) => id), request, statements: await api.tables.statements(request, { signal }) };
    },
    [staged],
  );

  function apply() {
    if (!plan) return;
    applying.start(async () => {
      setFailedId(undefined);
      const { signal } = (stopper.current = new AbortController());
      const outcome = await withPassword(connectionId, () =>
        api.tables.apply({ ...plan.request, statements: plan.statements }, { signal }),
      ).catch((thrown: unknown) => {
        readAgain(tabId);
        throw signal.aborted
          ? new CandorError('cancelled', 'Stopped. The table now shows what the database holds.')
          : thrown;
      });
      const done = new Set(plan.ids.slice(0, outcome.applied));
      if (done.size > 0) changeTable(tabId, { staged: new Map([...staged].filter(([id]) => !done.has(id))), undo: [] });
      readAgain(tabId);
      setFailedId(plan.ids[outcome.failed ?? -1]);
      if (outcome.error) throw CandorError.from(outcome.error);
      close();
      toast(`Applied ${plural(outcome.applied, 'change')}`);
    });
  }

  function revert(id: string) {
    if (staged.size === 1) close();
    stage(tabId, (next) => next.delete(id));
  }

  const problem = error ?? (failedId === undefined || staged.has(failedId) ? applying.error : undefined);
  const dismiss = () => (applying.pending ? stopper.current?.abort() : close());
  return (
    <Dialog
      title={`Apply ${plural(staged.size, 'change')} to ${table.name}?`}
      description={
        documents
          ? 'They run in this order and stop at the first that fails. Those before it stay applied.'
          : 'They run in one transaction, which is rolled back unless each touches exactly one row.'
      }
      width={680}
      notice={
        problem ? (
          <ErrorNotice error={problem} />
        ) : (
          connection.production && <Notice tone="danger">{name} is a production connection.</Notice>
        )
      }
      onClose={dismiss}
      footer={
        <>
          <Button autoFocus={connection.production} onPress={dismiss}>
            {applying.pending ? 'Stop' : 'Cancel'}
          </Button>
          <Button
            autoFocus={!connection.production}
            variant={connection.production ? 'danger' : 'primary'}
            isPending={loading || applying.pending}
            isDisabled={Boolean(error)}
            onPress={apply}
          >
            Apply
          </Button>
        </>
      }
    >
      {plan ? (
        <ol className={styles.statements} aria-label="Statements">
          {plan.statements.map((statement, index) => {
            const id = plan.ids[index] ?? '';
            return (
              (index < listed || id === failedId) && (
                <li key={id} data-failed={id === failedId || undefined}>
                  <Code
                    text={shortened(documents ? readableJson(statement) : `${statement};`)}
                    language={address.engine}
                    variant="bare"
                  />
                  <IconButton
                    icon={Undo2}
                    label={`Revert change ${index + 1}`}
                    isDisabled={applying.pending}
                    onPress={() => revert(id)}
                  />
                </li>
              )
            );
          })}
          {plan.statements.length > listed && (
            <li>And {formatCount(plan.statements.length - listed)} more like these.</li>
          )}
        </ol>
      ) : (
        loading && <Loading />
      )}
    </Dialog>
  );
}

/** Shows the staged changes as the statements that they will run, and applies them if the person says so. */
export async function reviewChanges(tab: Tab): Promise<void> {
  const connection = connectionById(tab.connectionId);
  const { schema, name } = placeOf(tab);
  if (connection)
    await showDialog((close) => (
      <Review tabId={tab.id} connection={connection} table={{ schema, name }} close={close} />
    ));
}
