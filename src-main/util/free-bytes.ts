import { statfsSync } from 'node:fs';

/** The room on a folder's disk. Some network file systems report no size at all. */
export function freeBytes(folder: string): number {
  const { blocks, bavail, bsize } = statfsSync(folder);
  return blocks === 0 ? Infinity : bavail * bsize;
}
