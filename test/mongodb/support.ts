export const envelope = (operation: string, parts = {}) =>
  JSON.stringify({ collection: 'orders', operation, ...parts });

export function failureOf(work: () => unknown) {
  try {
    work();
  } catch (error) {
    return error;
  }
}

const upTo = (n) => ({ $range: [0, n] });

/** An expression that keeps the server busy for a while on each document that has a number `n`. */
export const spin = {
  $reduce: {
    input: upTo(2000),
    initialValue: 0,
    in: { $add: ['$$value', { $size: upTo({ $add: ['$$this', '$n'] }) }] },
  },
};

/** How many operations of a database are running. */
export async function runningIn(client, database: string): Promise<number> {
  const ns = { $regex: `^${database}\\.` };
  return (
    await client.db('admin').command({ currentOp: 1, active: true, ns, op: { $in: ['command', 'query', 'getmore'] } })
  ).inprog.length;
}
