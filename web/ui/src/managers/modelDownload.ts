// The download of the search model. It goes on while the person looks at another view.
import { shallowRef } from 'vue';
import { notify } from '../base/notices';
import { say } from '../base/words';
import { call, type Progress } from '../client/client';
import { useAttempt } from '../client/loading';

export const pulling = useAttempt();
export const progress = shallowRef<Progress>();
let stopper = new AbortController();

export function pull(): Promise<void> {
  return pulling.attempt(async () => {
    [stopper, progress.value] = [new AbortController(), undefined];
    try {
      await call('model pull', {}, { signal: stopper.signal, onProgress: now => { progress.value = now; } });
      notify(say(['The search model is downloaded.', '搜索模型已下载。']));
    } catch (thrown) {
      if (stopper.signal.aborted) return;
      notify(thrown);
      throw thrown;
    }
  });
}

/** The next download resumes where this one was. */
export function stopPulling(): void {
  stopper.abort();
}
