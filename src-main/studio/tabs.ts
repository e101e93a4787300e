import { rpc } from './context.ts';

export const tabs = {
  save: rpc.tabs.save.handler(({ input, context }) => context.studio.core.store.tabs.save(input)),
  text: rpc.tabs.text.handler(({ input, context }) => context.studio.core.store.tabs.text(input.id)),
  saveText: rpc.tabs.saveText.handler(({ input, context }) =>
    context.studio.core.store.tabs.saveText(input.id, input.text),
  ),
  close: rpc.tabs.close.handler(({ input, context: { studio } }) => {
    studio.core.store.tabs.close(input.id);
    return studio.runs.close(input.id);
  }),
  reopen: rpc.tabs.reopen.handler(({ context }) => context.studio.core.store.tabs.reopenLast()),
};

export const library = {
  history: rpc.library.history.handler(({ input, context }) => context.studio.core.store.library.history(input)),
  savedQueries: rpc.library.savedQueries.handler(({ context }) => context.studio.core.store.library.savedQueries()),
  saveQuery: rpc.library.saveQuery.handler(({ input, context }) => context.studio.core.store.library.saveQuery(input)),
  removeQuery: rpc.library.removeQuery.handler(({ input, context }) =>
    context.studio.core.store.library.removeQuery(input.id),
  ),
};
