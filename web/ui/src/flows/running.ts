// The run that this page began. It goes on while the person looks at another view.
import { shallowRef, triggerRef } from 'vue';
import { notify } from '../base/notices';
import { become, go } from '../base/route';
import { say } from '../base/words';
import { CommandError, request } from '../client/client';
import { leave } from '../live/places';
import type { Entry, Row, Run } from './model';

export interface Going {
  flow: string;
  place: string;
  entries: Entry[];
  /** Set for a run over the rows of a file, which `total` then counts. */
  rows?: Row[];
  /** The step at work, and how many of the flow's outermost ones lie before it. */
  step?: string;
  done: number;
  total: number;
  stop(): void;
}

export const going = shallowRef<Going>();

/** Resolves once the run has begun, and shows it. What keeps it from beginning is thrown, for the form that asked. */
export function begin(
  command: string, args: object, about: Pick<Going, 'flow' | 'place' | 'rows'>, settings?: Record<string, string>,
): Promise<void> {
  if (going.value) throw new Error(say(['Wait for {flow} to end, or stop it.', '请等待 {flow} 结束，或先停止它。'], { flow: going.value.flow }));
  const stopper = new AbortController();
  const run: Going = { ...about, entries: [], done: 0, total: 1, stop: () => { stopper.abort(); } };
  return new Promise((resolve, reject) => {
    const show = () => {
      if (going.value !== run) go('flows', 'runs', 'now');
      going.value = run;
      triggerRef(going);
      resolve();
    };
    void request<Partial<Run> | undefined, Entry | Row>(command, args, {
      settings,
      signal: stopper.signal,
      onProgress({ data, message, done = 0, total = 1 }) {
        if (!data) Object.assign(run, { step: message, done, total });
        else if ('row' in data) run.rows = [...run.rows ?? [], data];
        else Object.assign(run, { entries: [...run.entries, data], step: undefined });
        show();
      },
    }).then(async ({ data, error }) => {
      if (!error) await leave(run.place);
      const shown = going.value === run;
      if (shown) going.value = undefined;
      if (!data?.id) {
        const failure = new CommandError(error?.code ?? '', error?.message ?? '');
        if (shown && !stopper.signal.aborted) notify(failure);
        reject(failure);
        return;
      }
      resolve();
      if (!shown) go('flows', 'runs', data.id);
      else if (location.hash.endsWith('/now')) become('flows', 'runs', data.id);
      else notify(error ?? say(['{flow} has succeeded.', '{flow} 运行成功。'], { flow: run.flow }));
    });
  });
}
