import { engineNames } from '#shared/engine.ts';
import { CandorError } from '#shared/errors.ts';
import type { OperationContext } from '../operation.ts';

/** For a provider that lacks an optional method: `provider.explain?.(…) ?? unsupported(context, 'Plans')`. */
export function unsupported({ connection }: OperationContext, what: string): never {
  throw new CandorError('unsupported', `${engineNames[connection.address.engine]} connections have no ${what}.`);
}
