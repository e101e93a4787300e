import { once } from 'node:events';
import { type GatewayConfig, loadConfig } from '../../gateway/config.ts';
import { embeddedHistory } from '../../gateway/embedded-history.ts';
import { Gateway } from '../../gateway/gateway.ts';
import { authenticator, newToken } from '../../gateway/identity.ts';
import { dataFolder } from '../../store/home.ts';
import { sampleTarget } from '../../targets.ts';
import { defineCommand, print, say, usageError, wholeNumber } from './command.ts';
import { openCliCore } from './connect.ts';

const shutdownGraceMs = 10_000;

/** Over stdio whoever starts the process is the caller, so a group stands in for a token. */
function stdioGroup({ policy }: GatewayConfig, named: string | undefined): string {
  const groups = [...new Set(policy.grants.map(({ group }) => group))];
  const group = named ?? (groups.length === 1 ? groups[0] : undefined);
  if (group !== undefined && groups.includes(group)) return group;
  const hint =
    groups.length > 0 ? `The groups with grants are ${groups.join(', ')}.` : 'Add permissions to the configuration.';
  throw usageError('--stdio needs --group with the name of a group that has grants.', hint);
}

export const command = defineCommand({
  usage: '',
  options: {
    config: { value: 'FILE', help: 'The YAML file of servers and permissions' },
    port: { value: 'N', help: 'Listen on this port. The default is http.port, or 8787' },
    stdio: { help: 'Serve one client over standard input and output' },
    group: { value: 'NAME', help: 'With --stdio, the group whose grants apply, if the file has several' },
    'new-token': { help: 'Print a new token for a service account, and exit' },
  },
  async run({ options, signal }) {
    if (options['new-token']) return print(newToken());
    const file = options.config ?? process.env.DB_MCP_GATEWAY_CONFIG;
    if (!file) throw usageError('--config FILE is missing.');
    if (options.stdio ? options.port : options.group) throw usageError('Use either --port, or --stdio with --group.');
    const config = await loadConfig(file, async () => (await sampleTarget({ home: dataFolder() })).address);
    if (config.ignored.length > 0) say(`These blocks have no effect here: ${config.ignored.join(', ')}.`);

    await using shared =
      config.audit &&
      (await (await import('../../gateway/postgres-audit.ts')).PostgresAuditTrail.open(config.audit.url));
    await using core = openCliCore({ client: 'gateway', audit: shared });
    const history = shared?.history ?? embeddedHistory(core.store);
    const gateway = new Gateway({
      door: core.door,
      audit: core.audit,
      history,
      policy: () => config.policy,
      limits: config.limits,
    });

    if (options.stdio) {
      const caller = {
        mode: 'gateway' as const,
        subject: core.person.subject,
        groups: [stdioGroup(config, options.group)],
      };
      const { serveOverStdio } = await import('../../gateway/stdio.ts');
      return await serveOverStdio(gateway, caller, signal, shutdownGraceMs);
    }
    if (config.service_accounts.length === 0 && !config.oidc) say('Nobody can call yet: add service_accounts or oidc.');
    const { serveOverHttp } = await import('../../gateway/http.ts');
    await using server = await serveOverHttp({
      gateway,
      authenticate: await authenticator(config),
      host: config.http.host,
      port: options.port ? wholeNumber('port', options.port, 65_535) : config.http.port,
      publicUrl: config.http.public_url,
      issuer: config.oidc?.issuer,
      ready: shared?.ready,
      graceMs: shutdownGraceMs,
    });
    print(server.url);
    if (!signal.aborted) await once(signal, 'abort');
  },
});
