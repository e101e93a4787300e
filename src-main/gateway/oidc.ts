import { createRemoteJWKSet, errors, jwtVerify, type JWTPayload, type JWTVerifyGetKey } from 'jose';
import { z } from 'zod';
import { CandorError, describeError } from '#shared/errors.ts';
import type { ConfigFile } from './config-schema.ts';
import type { Authenticate } from './identity.ts';

const discoveryTimeoutMs = 5000;

async function discoverKeys(issuer: string): Promise<JWTVerifyGetKey> {
  const url = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
  const response = await fetch(url, { signal: AbortSignal.timeout(discoveryTimeoutMs), redirect: 'error' });
  const parsed = z.object({ issuer: z.literal(issuer), jwks_uri: z.url() }).safeParse(await response.json());
  if (!parsed.success) throw new Error(`${url} does not describe the issuer ${issuer}`);
  return createRemoteJWKSet(new URL(parsed.data.jwks_uri));
}

/** The claim with that very name, or else the one at that dotted path, as in `realm_access.roles`. */
function groupsOf(payload: JWTPayload, claim: string): string[] {
  const nested = () =>
    claim.split('.').reduce<unknown>((value, key) => (value as JWTPayload | undefined)?.[key], payload);
  return [payload[claim] ?? nested()].flat().filter((group) => typeof group === 'string');
}

/** Checks JWT access tokens as an OAuth resource server. The provider is first asked when a token needs its keys. */
export function accessTokenVerifier({ issuer, audience, groups_claim }: NonNullable<ConfigFile['oidc']>): Authenticate {
  let keys: Promise<JWTVerifyGetKey> | undefined;
  const keyFor: JWTVerifyGetKey = async (header, token) => {
    keys ??= discoverKeys(issuer).catch((error: unknown) => {
      keys = undefined;
      throw error;
    });
    try {
      return await (
        await keys
      )(header, token);
    } catch (error) {
      if (error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JOSENotSupported) throw error;
      throw new CandorError(
        'unavailable',
        `The identity provider's keys cannot be read: ${describeError(error).message}`,
      );
    }
  };
  return async (token) => {
    try {
      const { payload } = await jwtVerify(token, keyFor, {
        issuer,
        audience,
        requiredClaims: ['sub', 'exp'],
        clockTolerance: 5,
      });
      const { sub, email } = payload;
      // A subject must not be able to pass for a service account, whose history it would then read.
      if (typeof sub !== 'string' || /^(?:service|local|shared):/.test(sub)) return undefined;
      return {
        mode: 'gateway',
        subject: sub,
        email: typeof email === 'string' ? email : undefined,
        groups: groupsOf(payload, groups_claim),
      };
    } catch (error) {
      if (error instanceof CandorError) throw error;
      return undefined;
    }
  };
}
