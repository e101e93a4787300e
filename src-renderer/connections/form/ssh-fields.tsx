import { X } from 'lucide-react';
import type { SshAddress } from '#shared/connection.ts';
import { IconButton, Select, Switch, TextField } from '../../ui/index.ts';
import type { ServerAddress } from './draft.ts';
import { type FieldsProps, PathField, PortField, Row, Section } from './fields.tsx';

const methods = [
  { value: 'agent', label: 'SSH agent' },
  { value: 'key', label: 'Key file' },
  { value: 'password', label: 'Password' },
] as const;

export function SshSection<A extends ServerAddress>({ address, setAddress, secret }: FieldsProps<A>) {
  const { ssh } = address;
  const change = (changes: Partial<SshAddress>) => setAddress({ ...address, ssh: { ...ssh, ...changes } });
  return (
    <Section title="SSH tunnel" summary={ssh ? ssh.host || 'On' : 'Off'}>
      <Switch
        checked={ssh !== undefined}
        onChange={(on) => setAddress({ ...address, ssh: on ? { host: '', auth: 'agent' } : undefined })}
      >
        Connect through an SSH server
      </Switch>
      {ssh && (
        <>
          <Row columns="1fr 88px">
            <TextField
              label="SSH host"
              placeholder="A host, or an alias from ~/.ssh/config"
              value={ssh.host}
              onChange={(host) => change({ host, hostKey: undefined })}
            />
            <PortField label="SSH port" placeholder="22" value={ssh.port} onChange={(port) => change({ port })} />
          </Row>
          <Row>
            <TextField
              label="SSH user"
              value={ssh.user ?? ''}
              onChange={(user) => change({ user: user || undefined })}
            />
            <Select label="Sign in with" options={methods} value={ssh.auth} onChange={(auth) => change({ auth })} />
          </Row>
          {ssh.auth === 'key' && (
            <PathField label="Private key" value={ssh.keyFile} onChange={(keyFile) => change({ keyFile })} />
          )}
          {ssh.auth !== 'agent' && secret('sshSecret')}
          {ssh.hostKey && (
            <TextField
              label="Trusted host key"
              mono
              value={ssh.hostKey}
              onChange={(hostKey) => change({ hostKey: hostKey || undefined })}
              action={
                <IconButton icon={X} label="Forget the host key" onPress={() => change({ hostKey: undefined })} />
              }
            />
          )}
        </>
      )}
    </Section>
  );
}
