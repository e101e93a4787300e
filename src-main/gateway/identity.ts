import { hash, randomBytes } from 'node:crypto';
import type { Caller } from '../calls/operation.ts';
import type { GatewayConfig } from './config.ts';

/** Who holds a bearer token, or undefined if it is not valid. It throws if that cannot be found out now. */
export type Authenticate = (token: string) => Caller | undefined | Promise<Caller | undefined>;

const serviceTokenPrefix = 'dbmcp_svc_';

export const newToken = () => serviceTokenPrefix + randomBytes(32).toString('hex');
/** Tokens are looked up by digest, so the time that takes says nothing about them. */
export const digestOf = (token: string) => hash('sha256', token);

export async function authenticator({ service_accounts, oidc }: GatewayConfig): Promise<Authenticate> {
  const accounts = new Map<string, Caller>(
    service_accounts.map(({ name, group, token }) => [
      digestOf(token),
      { mode: 'gateway', subject: `service:${name}`, groups: [group] },
    ]),
  );
  const verify = oidc && (await import('./oidc.ts')).accessTokenVerifier(oidc);
  return (token) => (token.startsWith(serviceTokenPrefix) ? accounts.get(digestOf(token)) : verify?.(token));
}
