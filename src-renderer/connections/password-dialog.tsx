import { useState } from 'react';
import type { Connection, Secrets } from '#shared/connection.ts';
import type { ErrorInfo } from '#shared/errors.ts';
import { api } from '../api.ts';
import { useApp } from '../app/store.ts';
import { Button, Dialog, ErrorNotice, showDialog, TextField, useTask } from '../ui/index.ts';

export function secretsNote(keychain: boolean): string {
  return keychain
    ? 'Passwords are kept in the system keychain.'
    : 'No keychain is available, so Candor keeps passwords until it quits and asks again next time.';
}

function secretLabels({ address }: Connection): [keyof Secrets, string][] {
  const labels: [keyof Secrets, string][] = [['password', 'Password']];
  if ('ssh' in address && address.ssh && address.ssh.auth !== 'agent') {
    labels.push(['sshSecret', address.ssh.auth === 'key' ? 'SSH key passphrase' : 'SSH password']);
  }
  const hasKey =
    address.engine === 'mongodb' ? address.options?.tlsCertificateKeyFile : 'sslKey' in address && address.sslKey;
  if (hasKey) labels.push(['keyPassphrase', 'Client key passphrase']);
  return labels;
}

interface Props {
  connection: Connection;
  reason: ErrorInfo;
  close: (unlocked?: boolean) => void;
}

function PasswordDialog({ connection, reason, close }: Props) {
  const [secrets, setSecrets] = useState<Secrets>({});
  const { keychain } = useApp();
  const task = useTask();
  const unlock = () => api.connections.unlock({ connectionId: connection.id, secrets }).then(() => close(true));
  return (
    <Dialog
      title={`Connect to ${connection.name}`}
      description={reason.message}
      width={400}
      onClose={() => close()}
      onSubmit={() => task.start(unlock)}
      footer={
        <>
          <Button onPress={() => close()}>Cancel</Button>
          <Button variant="primary" type="submit" isPending={task.pending}>
            Connect
          </Button>
        </>
      }
    >
      {secretLabels(connection).map(([key, label], index, all) => (
        <TextField
          key={key}
          label={label}
          type="password"
          autoFocus={index === 0}
          description={index === all.length - 1 && secretsNote(keychain)}
          value={secrets[key] ?? ''}
          onChange={(value) => setSecrets({ ...secrets, [key]: value || undefined })}
        />
      ))}
      {task.error && <ErrorNotice error={task.error} />}
    </Dialog>
  );
}

export async function showPasswordDialog(connection: Connection | undefined, reason: ErrorInfo): Promise<boolean> {
  if (!connection) return false;
  return (
    (await showDialog<boolean>((close) => <PasswordDialog connection={connection} reason={reason} close={close} />)) ===
    true
  );
}
