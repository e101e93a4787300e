import type { AddressOf } from '#shared/connection.ts';
import { Checkbox, Switch, TextField } from '../../ui/index.ts';
import { withOption } from './draft.ts';
import { type FieldsProps, OptionsSection, PathField, Row, Section } from './fields.tsx';
import { SshSection } from './ssh-fields.tsx';

type Mongo = AddressOf<'mongodb'>;

const unverifying = ['tlsInsecure', 'tlsAllowInvalidCertificates', 'tlsAllowInvalidHostnames'];

export function MongoFields(props: FieldsProps<Mongo>) {
  const { address, setAddress, secret } = props;
  const { options = {} } = address;
  const change = (changes: Partial<Mongo>) => setAddress({ ...address, ...changes });
  const setOption = (key: string) => (value?: string) => setAddress(withOption(address, key, value));
  // An SRV address turns TLS on unless an option says otherwise, and `ssl` is another name for `tls`.
  const hasTls = (options.tls ?? options.ssl ?? String(address.srv)) === 'true';
  const setTls = (on: boolean) => setAddress(withOption(withOption(address, 'ssl', undefined), 'tls', String(on)));
  const verified = unverifying.some((key) => options[key] === 'true') ? 'On, not verified' : 'On';
  return (
    <>
      <Row>
        <TextField
          label="Hosts"
          placeholder="host:27017, another:27017"
          value={address.hosts.join(',')}
          onChange={(hosts) => change({ hosts: hosts.split(',') })}
        />
        <TextField label="Database" value={address.database} onChange={(database) => change({ database })} />
      </Row>
      <Checkbox checked={address.srv ?? false} onChange={(srv) => change({ srv: srv || undefined })}>
        Look the hosts up in DNS (mongodb+srv)
      </Checkbox>
      <Row columns="1fr 1fr 1fr">
        <TextField label="User" value={address.user ?? ''} onChange={(user) => change({ user: user || undefined })} />
        {secret('password')}
        <TextField label="Auth source" value={options.authSource ?? ''} onChange={setOption('authSource')} />
      </Row>
      <div>
        <Section title="TLS" summary={hasTls ? verified : 'Off'}>
          <Switch checked={hasTls} onChange={setTls}>
            Encrypt the connection
          </Switch>
          <PathField label="Root certificate" value={options.tlsCAFile} onChange={setOption('tlsCAFile')} />
          <PathField
            label="Client certificate and key"
            value={options.tlsCertificateKeyFile}
            onChange={setOption('tlsCertificateKeyFile')}
          />
          {options.tlsCertificateKeyFile && secret('keyPassphrase')}
        </Section>
        <SshSection {...props} />
        <OptionsSection
          {...props}
          shownElsewhere={['authSource', 'tls', 'ssl', 'tlsCAFile', 'tlsCertificateKeyFile']}
        />
      </div>
    </>
  );
}
