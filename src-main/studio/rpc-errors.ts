import { mapEventIterator } from '@orpc/client';
import { ORPCError, ValidationError } from '@orpc/server';
import { z } from 'zod';
import { describeError, type ErrorInfo } from '#shared/errors.ts';
import { describeStoreError } from '../store/database.ts';

function forTheWindow(error: unknown) {
  const invalid = error instanceof ORPCError && error.cause instanceof ValidationError && error.cause;
  const data: ErrorInfo = invalid
    ? { code: 'invalid_argument', message: z.prettifyError(invalid) }
    : (describeStoreError(error) ?? describeError(error));
  return new ORPCError('CANDOR', { message: data.message, data });
}

const isStream = (output: unknown): output is AsyncIterator<unknown> => Symbol.asyncIterator in Object(output);

async function describeFailures({ next }: { next: () => Promise<unknown> }): Promise<unknown> {
  const output = await next().catch((error: unknown) => Promise.reject(forTheWindow(error)));
  if (!isStream(output)) return output;
  return mapEventIterator(output, { value: async (value) => value, error: async (error) => forTheWindow(error) });
}

/** With these options every failure reaches the window as an `ErrorInfo`, also from the middle of a stream. */
export const handlerOptions = { clientInterceptors: [describeFailures] };
