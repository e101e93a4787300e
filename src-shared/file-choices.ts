import { z } from 'zod';
import { valueTypes } from './data-file.ts';

/** What a person may say about a file. Whatever is absent is worked out from the file, or asked. */
export const fileChoicesSchema = z.strictObject({
  dates: z.enum(['dmy', 'mdy']).optional(),
  decimal: z.enum(['point', 'comma']).optional(),
  /** Whether a CSV file's first row names its columns. */
  header: z.boolean().optional(),
  /** A WHATWG label, such as `windows-1252`. */
  encoding: z.string().max(40).optional(),
  types: z.array(z.strictObject({ column: z.string(), type: z.enum(valueTypes) })).optional(),
});
