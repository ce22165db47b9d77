// The run that this page began. It goes on while the person looks at another view.
import { shallowRef, triggerRef } from 'vue';
import { become, go } from '../base/route';
import { say } from '../base/words';
import { CommandError, request } from '../client/client';
import { leave } from '../live/places';
import type { Entry, Run } from './model';

export interface Going {
  flow: string;
  place: string;
  entries: Entry[];
  /** The step at work, and how many of the flow's outermost ones lie before it. */
  step?: string;
  done: number;
  total: number;
  stop(): void;
}

export const going = shallowRef<Going>();

/** Resolves once the run has begun, and shows it. What keeps it from beginning is thrown, for the form that asked. */
export function begin(command: string, args: object, flow: string, place: string, settings: Record<string, string>): Promise<void> {
  if (going.value) throw new Error(say(['Wait for {flow} to end, or stop it.', '请等待 {flow} 结束，或先停止它。'], { flow: going.value.flow }));
  const stopper = new AbortController();
  const run: Going = { flow, place, entries: [], done: 0, total: 1, stop: () => { stopper.abort(); } };
  return new Promise((resolve, reject) => {
    const show = () => {
      if (going.value !== run) go('flows', 'runs', 'now');
      going.value = run;
      triggerRef(going);
      resolve();
    };
    void request<Partial<Run> | undefined, Entry>(command, args, {
      settings,
      signal: stopper.signal,
      onProgress({ data, message, done = 0, total = 1 }) {
        Object.assign(run, data ? { entries: [...run.entries, data], step: undefined } : { step: message, done, total });
        show();
      },
    }).then(async ({ data, error }) => {
      if (!error) await leave(place);
      const shown = going.value === run;
      going.value = undefined;
      if (!data?.id) {
        reject(new CommandError(error?.code ?? '', error?.message ?? ''));
        return;
      }
      resolve();
      if (!shown) go('flows', 'runs', data.id);
      else if (location.hash.endsWith('/now')) become('flows', 'runs', data.id);
    });
  });
}
