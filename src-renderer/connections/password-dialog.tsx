import { useState } from 'react';
import type { Address, Connection, Secrets } from '#shared/connection.ts';
import type { ErrorInfo } from '#shared/errors.ts';
import { api } from '../api.ts';
import { useApp } from '../app/store.ts';
import { Button, Dialog, ErrorNotice, showDialog, TextField, useTask } from '../ui/index.ts';

export function secretsNote(keychain: boolean): string {
  return keychain
    ? 'Passwords are kept in the system keychain.'
    : 'No keychain is available, so Candor keeps passwords until it quits and asks again next time.';
}

export function secretLabel(secret: keyof Secrets, address: Address): string {
  if (secret === 'sshSecret')
    return 'ssh' in address && address.ssh?.auth === 'password' ? 'SSH password' : 'SSH key passphrase';
  return secret === 'password' ? 'Password' : 'Client key passphrase';
}

interface Props {
  connection: Connection;
  reason: ErrorInfo;
  close: (unlocked?: boolean) => void;
}

function PasswordDialog({ connection, reason, close }: Props) {
  const { secret = 'password' } = reason;
  const [value, setValue] = useState('');
  const { keychain } = useApp();
  const task = useTask();
  const unlock = () =>
    api.connections.unlock({ connectionId: connection.id, secrets: { [secret]: value } }).then(() => close(true));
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
      <TextField
        label={secretLabel(secret, connection.address)}
        type="password"
        autoFocus
        description={secretsNote(keychain)}
        value={value}
        onChange={setValue}
      />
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
