import type { TransferOutcome } from '#shared/rpc/transfer.ts';
import type { TransferProgress } from '#shared/transfer.ts';
import { formatCount, plural } from '../ui/index.ts';

/** Follows an import or an export to its end. An export that was given no file has no outcome. */
export async function follow(
  events: Promise<AsyncIterable<TransferProgress | TransferOutcome>>,
  onProgress: (progress: TransferProgress) => void,
): Promise<TransferOutcome | undefined> {
  for await (const event of await events) {
    if (event.type === 'done') return event;
    onProgress(event);
  }
  return undefined;
}

export function describeProgress({ rows, total }: TransferProgress, noun: string): string {
  return total === undefined ? plural(rows, noun) : `${formatCount(rows)} of ${plural(total, noun)}`;
}
