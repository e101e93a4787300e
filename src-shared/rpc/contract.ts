import { agent } from './agent.ts';
import { app } from './app.ts';
import { connections } from './connections.ts';
import { editor } from './editor.ts';
import { insight } from './insight.ts';
import { results } from './results.ts';
import { sharing } from './sharing.ts';
import { tables } from './tables.ts';
import { library, tabs } from './tabs.ts';
import { transfer } from './transfer.ts';

/** All that the window can ask of the main process. No input names a mode, a secret to read or a path to write. */
export const contract = { agent, app, connections, editor, insight, library, results, sharing, tables, tabs, transfer };
