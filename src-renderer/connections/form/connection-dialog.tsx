import { Link } from 'lucide-react';
import { useState } from 'react';
import type { Address, Connection, Secrets } from '#shared/connection.ts';
import { engineNames, engines } from '#shared/engine.ts';
import { CandorError, type ErrorInfo } from '#shared/errors.ts';
import { api, errorOf } from '../../api.ts';
import { useApp } from '../../app/store.ts';
import {
  Button,
  Dialog,
  ErrorNotice,
  formatDuration,
  Notice,
  Segmented,
  showDialog,
  TextField,
} from '../../ui/index.ts';
import { adoptConnection, mayDisconnect } from '../actions.ts';
import { describeAddress } from '../describe.ts';
import { secretLabel, secretsNote } from '../password-dialog.tsx';
import { blankAddresses, defaultName, problemOf, tidy } from './draft.ts';
import { type FieldsProps, PathField } from './fields.tsx';
import styles from './form.module.css';
import { MongoFields } from './mongo-fields.tsx';
import { PostgresFields } from './postgres-fields.tsx';
import { Traits } from './traits.tsx';

const engineOptions = engines.map((value) => ({ value, label: engineNames[value] }));

function AddressFields({ address, ...props }: FieldsProps<Address>) {
  if (address.engine === 'postgres') return <PostgresFields address={address} {...props} />;
  if (address.engine === 'mongodb') return <MongoFields address={address} {...props} />;
  const description =
    address.engine === 'duckdb'
      ? 'A DuckDB database, or a CSV, JSON or Parquet file to query in place.'
      : 'An existing SQLite database.';
  return (
    <PathField
      label="File"
      description={description}
      value={address.path}
      onChange={(path = '') => props.setAddress({ ...address, path })}
    />
  );
}

function Failure({ error, trust }: { error: ErrorInfo; trust: (hostKey: string) => void }) {
  if (!error.unknownHost) return <ErrorNotice error={error} />;
  const { host, fingerprint, accepted } = error.unknownHost;
  const action = (
    <Button size="sm" onPress={() => trust(accepted)}>
      Trust this host
    </Button>
  );
  return (
    <Notice tone="warning" actions={action}>
      <p>{host} is not a known SSH host. Trust it only if this is its key:</p>
      <code>{fingerprint}</code>
    </Notice>
  );
}

interface Draft {
  connection: Connection;
  secrets: Secrets;
}

/** What the last press of a button led to. It is shown only beside the draft that it was about. */
interface Outcome {
  draft: Draft;
  pending?: 'test' | 'save';
  passed?: string;
  error?: ErrorInfo;
}

function complete({ connection, secrets }: Draft): Draft {
  const address = tidy(connection.address);
  const problem = problemOf(address);
  if (problem) throw new CandorError('invalid_argument', problem);
  return { connection: { ...connection, address, name: connection.name.trim() || defaultName(address) }, secrets };
}

function ConnectionDialog({ saved, close }: { saved?: Connection; close: () => void }) {
  const keychain = useApp((state) => state.keychain);
  const [draft, setDraft] = useState<Draft>(() => ({
    connection: saved ?? { id: crypto.randomUUID(), name: '', address: blankAddresses.postgres },
    secrets: {},
  }));
  const [pasted, setPasted] = useState('');
  const [outcome, setOutcome] = useState<Outcome>();
  const { connection, secrets } = draft;
  const { pending, passed, error } = outcome?.draft === draft ? outcome : {};
  const change = (changes: Partial<Connection>) => setDraft({ connection: { ...connection, ...changes }, secrets });

  /** The string leaves the field once it is read, since it may hold a password. */
  async function readPasted(text: string): Promise<Draft> {
    if (!text.trim()) return draft;
    const parsed = await api.connections.parse({ text: text.trim() });
    const next = { connection: { ...connection, address: parsed.address }, secrets: parsed.secrets };
    setDraft(next);
    setPasted('');
    return next;
  }

  const fill = (text: string) =>
    void readPasted(text).catch((thrown: unknown) => setOutcome({ draft, error: errorOf(thrown) }));

  async function perform(step: 'test' | 'save', work: (completed: Draft) => Promise<string | void>, given?: Draft) {
    let tried = draft;
    try {
      tried = given ?? (await readPasted(pasted));
      setOutcome({ draft: tried, pending: step });
      setOutcome({ draft: tried, passed: (await work(complete(tried))) ?? undefined });
    } catch (thrown) {
      setOutcome({ draft: tried, error: errorOf(thrown) });
    }
  }

  async function test(completed: Draft) {
    const { serverVersion, elapsedMs } = await api.connections.test(completed);
    return `Connected to ${engineNames[completed.connection.address.engine]} ${serverVersion} in ${formatDuration(elapsedMs)}.`;
  }

  async function save(completed: Draft) {
    const keepsSessions =
      JSON.stringify(completed.connection.address) === JSON.stringify(saved?.address) &&
      connection.readOnly === saved?.readOnly &&
      Object.keys(completed.secrets).length === 0;
    if (saved && !keepsSessions && !(await mayDisconnect(saved.id))) return;
    // A mistyped path is an error now, whereas a server may simply be out of reach for the moment.
    if ('path' in completed.connection.address)
      await api.connections.parse({ text: completed.connection.address.path });
    const stored = await api.connections.save(completed);
    close();
    adoptConnection(stored);
  }

  function trust(hostKey: string) {
    const { address } = connection;
    if ('path' in address || !address.ssh) return;
    const next = { connection: { ...connection, address: { ...address, ssh: { ...address.ssh, hostKey } } }, secrets };
    setDraft(next);
    void perform('test', test, next);
  }

  const isSameServer = saved && describeAddress(saved.address) === describeAddress(connection.address);
  const secret: FieldsProps<Address>['secret'] = (key) => (
    <TextField
      label={secretLabel(key, connection.address)}
      type="password"
      placeholder={isSameServer && secrets[key] === undefined ? 'Unchanged' : undefined}
      value={secrets[key] ?? ''}
      onChange={(value) => setDraft({ connection, secrets: { ...secrets, [key]: value } })}
    />
  );

  return (
    <Dialog
      title={saved ? 'Edit connection' : 'New connection'}
      width={560}
      onClose={close}
      onSubmit={() => void perform('save', save)}
      notice={error ? <Failure error={error} trust={trust} /> : passed && <Notice tone="success">{passed}</Notice>}
      footer={
        <>
          <Button className={styles.test} isPending={pending === 'test'} onPress={() => void perform('test', test)}>
            Test
          </Button>
          <Button onPress={close}>Cancel</Button>
          <Button variant="primary" type="submit" isPending={pending === 'save'}>
            {saved ? 'Save' : 'Save and connect'}
          </Button>
        </>
      }
    >
      <TextField
        label="Connection string or path"
        hideLabel
        icon={Link}
        placeholder="Paste a URL, a connection string or a path to fill in the form"
        autoFocus={!saved}
        value={pasted}
        onChange={setPasted}
        onPaste={({ clipboardData }) => pasted === '' && fill(clipboardData.getData('text'))}
        onKeyDown={(event) => {
          if (!pasted || (event.key !== 'Enter' && event.key !== 'Tab')) return;
          if (event.key === 'Enter') event.preventDefault();
          fill(pasted);
        }}
      />
      <Segmented
        label="Engine"
        options={engineOptions}
        value={connection.address.engine}
        onChange={(engine) => engine !== connection.address.engine && change({ address: blankAddresses[engine] })}
      />
      <AddressFields address={connection.address} setAddress={(address) => change({ address })} secret={secret} />
      <Traits connection={connection} change={change} />
      {Object.values(secrets).some(Boolean) && <p className={styles.note}>{secretsNote(keychain)}</p>}
    </Dialog>
  );
}

export function showConnectionDialog(saved?: Connection): Promise<unknown> {
  return showDialog((close) => <ConnectionDialog saved={saved} close={() => close()} />);
}
