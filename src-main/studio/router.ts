import { agent } from './agent.ts';
import { app } from './app.ts';
import { connections } from './connections.ts';
import { rpc } from './context.ts';
import { editor } from './editor.ts';
import { insight } from './insight.ts';
import { results } from './results.ts';
import { tables } from './tables.ts';
import { sharing } from './sharing.ts';
import { library, tabs } from './tabs.ts';
import { transfer } from './transfer.ts';

/** Every start loads these files, so a handler imports anything heavy when it is called. */
export const router = rpc.router({
  agent,
  app,
  connections,
  editor,
  insight,
  library,
  results,
  tables,
  sharing,
  tabs,
  transfer,
});
