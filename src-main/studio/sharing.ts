import { rpc, type Studio } from './context.ts';

const sharedConnections = async (studio: Studio) =>
  studio.service((await import('./shared-connections.ts')).SharedConnections);

export const sharing = {
  resume: rpc.sharing.resume.handler(async ({ context: { studio } }) =>
    studio.core.store.settings.get('sharing') ? (await sharedConnections(studio)).resume() : { connectionIds: [] },
  ),
  share: rpc.sharing.share.handler(async ({ input, context: { studio } }) =>
    (await sharedConnections(studio)).share(input.connectionId),
  ),
  stop: rpc.sharing.stop.handler(async ({ input, context: { studio } }) =>
    (await sharedConnections(studio)).stop(input.connectionId),
  ),
};
