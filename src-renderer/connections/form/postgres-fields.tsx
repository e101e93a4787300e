import type { AddressOf } from '#shared/connection.ts';
import { Select, TextField } from '../../ui/index.ts';
import { type FieldsProps, OptionsSection, PathField, PortField, Row, Section } from './fields.tsx';
import { SshSection } from './ssh-fields.tsx';

type Postgres = AddressOf<'postgres'>;

const tlsModes: Record<Postgres['sslMode'], string> = {
  disable: 'Never encrypted.',
  allow: 'Encrypted only if the server insists. The server is not verified.',
  prefer: 'Encrypted if the server offers it. The server is not verified.',
  require: 'Always encrypted. The certificate is checked only if a root certificate is given.',
  'verify-ca': 'Always encrypted, with a certificate from a trusted authority. Its name is not checked.',
  'verify-full': 'Always encrypted, with a trusted certificate that names this host.',
};
const tlsOptions = (Object.keys(tlsModes) as Postgres['sslMode'][]).map((value) => ({ value, label: value }));

export function PostgresFields(props: FieldsProps<Postgres>) {
  const { address, setAddress, secret } = props;
  const change = (changes: Partial<Postgres>) => setAddress({ ...address, ...changes });
  return (
    <>
      <Row columns="1fr 88px 1fr">
        <TextField label="Host" value={address.host} onChange={(host) => change({ host })} />
        <PortField label="Port" value={address.port} onChange={(port = 0) => change({ port })} />
        <TextField label="Database" value={address.database} onChange={(database) => change({ database })} />
      </Row>
      <Row>
        <TextField label="User" value={address.user} onChange={(user) => change({ user })} />
        {secret('password')}
      </Row>
      <div>
        <Section title="TLS" summary={address.sslMode}>
          <Select
            label="TLS mode"
            description={tlsModes[address.sslMode]}
            options={tlsOptions}
            value={address.sslMode}
            onChange={(sslMode) => change({ sslMode })}
          />
          {address.sslMode !== 'disable' && (
            <>
              <PathField
                label="Root certificate"
                value={address.sslRootCert}
                onChange={(sslRootCert) => change({ sslRootCert })}
              />
              <PathField
                label="Client certificate"
                value={address.sslCert}
                onChange={(sslCert) => change({ sslCert })}
              />
              <PathField label="Client key" value={address.sslKey} onChange={(sslKey) => change({ sslKey })} />
              {address.sslKey && secret('keyPassphrase')}
            </>
          )}
        </Section>
        <SshSection {...props} />
        <OptionsSection {...props} />
      </div>
    </>
  );
}
