import { eventIterator, oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { AuditRow } from '../audit.ts';
import type { Connection } from '../connection.ts';
import type { ErrorInfo } from '../errors.ts';
import type { Tab } from './tabs.ts';

export const retentionSchema = z.strictObject({
  auditDays: z.int().min(1),
  historyDays: z.int().min(1),
  runDays: z.int().min(1),
});
export type Retention = z.infer<typeof retentionSchema>;

/** Everything that the first paint needs. */
export interface Startup {
  host: 'electron' | 'web';
  version: string;
  /** Whether secrets can be kept between starts. */
  keychain: boolean;
  connections: Connection[];
  tabs: Tab[];
  /** What `app.setPreference` stored. */
  preferences: Record<string, unknown>;
  /** The connection named on the command line, or the sample on a first start, with a query to offer. */
  open?: { connectionId: string; firstQuery?: string };
  /** A `.sql` file named on the command line. */
  script?: string;
  /** What went wrong while starting: a target that did not open, a store that was set aside. */
  problems: ErrorInfo[];
}

export type AppEvent =
  /** A menu item was chosen. */
  | { type: 'command'; id: string }
  /** A second start, or the system, asks for a target or a `.sql` file. */
  | { type: 'open'; target: string };

/** A menu item for a command of the renderer, which keeps handling the shortcut itself. */
const menuItem = z.strictObject({
  id: z.string(),
  title: z.string(),
  menu: z.string(),
  shortcut: z.string().optional(),
});
export type MenuItem = z.infer<typeof menuItem>;

/** In the web host the file is fetched from `downloadUrl`. */
export interface SavedFile {
  name: string;
  downloadUrl?: string;
}

export const auditFilterSchema = z.strictObject({
  /** Found in the statement, the error, the reason or the tool. */
  text: z.string().optional(),
  mode: z.string().optional(),
  /** An outcome, or `problems` for all but `success` and `running`. */
  outcome: z.string().optional(),
  serverName: z.string().optional(),
  /** Also list the checks made while the person typed. */
  typing: z.boolean().optional(),
  beforeId: z.int().optional(),
  limit: z.int().min(1).max(1000),
});
export type AuditFilter = z.infer<typeof auditFilterSchema>;

export const app = {
  start: oc.output(type<Startup>()),
  events: oc.output(eventIterator(type<AppEvent>())),
  setMenu: oc.input(z.array(menuItem)).output(type<void>()),
  /** Theme, pane sizes and the like. */
  setPreference: oc.input(z.strictObject({ key: z.string(), value: z.json() })).output(type<void>()),
  retention: oc.output(type<Retention>()),
  setRetention: oc.input(retentionSchema).output(type<void>()),
  /** The system's open dialog. Undefined if dismissed; `unsupported` in the web host, where the path is typed. */
  chooseFile: oc
    .input(z.strictObject({ title: z.string(), extensions: z.array(z.string()) }))
    .output(type<string | undefined>()),
  /** Writes text where the person chooses. Undefined if dismissed. */
  saveText: oc
    .input(z.strictObject({ suggestedName: z.string(), text: z.string() }))
    .output(type<SavedFile | undefined>()),
  /** Reads a `.sql` file. */
  readScript: oc.input(z.strictObject({ path: z.string() })).output(type<{ name: string; text: string }>()),
  /** Newest first. */
  audit: oc.input(auditFilterSchema).output(type<AuditRow[]>()),
};
