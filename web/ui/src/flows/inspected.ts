import { messageOf } from '../base/failures';
import { call } from '../client/client';
import { useLoaded } from '../client/loading';
import type { Inspection } from './model';

/** A dialog waits for this before it opens, so that its buttons do not move under the pointer. */
export function useInspected(flow: () => string | undefined) {
  return useLoaded(async (): Promise<Inspection> => {
    const name = flow();
    const nothing = { mistake: '', toolsets: [], variables: [], commands: [] };
    return name
      ? call<Inspection>('flow inspect', { name }).catch((thrown: unknown) => ({ ...nothing, mistake: messageOf(thrown) }))
      : nothing;
  }).value;
}
