// The sessions and the timeline, which every view may read.
import { shallowRef } from 'vue';
import { say } from '../base/words';
import { connection, follow, hangUp } from '../client/client';
import { refreshApprovals } from './approvals';

export interface Tab {
  index: number;
  active: boolean;
  title: string;
  url: string;
  dialog?: { type: string; message: string; default?: string };
  /** Set while its page asks for HTTP authentication. */
  challenged?: boolean;
}

interface Identity {
  id: string;
  name?: string;
  /** Counts the sessions that have no name. */
  number?: number;
  folder?: string;
  profile?: string;
  is_sites?: boolean;
}

export interface Session extends Identity {
  front: string;
  browser: 'headless' | 'window' | 'attached' | 'extension';
  paused?: boolean;
  /** Why its agent is waiting for a person. */
  reason?: string;
  recording?: boolean;
  gestures?: number;
  tabs: Tab[];
}

export interface Call {
  id: number;
  began: string;
  command: string;
  front: string;
  session?: Identity;
  /** The chain or the flow that it is a step of. */
  parent?: number;
  detail?: string;
  running?: boolean;
  ms: number;
  code?: string;
  result?: string;
}

/** A write that waits for the person, as internal/session/writes words it: masked, and with invisible characters spelled out. */
export interface HeldWrite {
  id: string;
  session?: string;
  kind: 'request' | 'socket' | 'visit' | 'script' | 'command';
  site: string;
  host?: string;
  control?: string;
  method: string;
  path?: string;
  fields: { name: string; value: string }[] | null;
  omitted?: string;
  answers: ('yes' | 'kind' | 'site' | 'no')[];
  expires: string;
}

const maxCalls = 300;
// Another process may store a userscript, of which the daemon hears nothing.
const approvalsEvery = 10_000;

/** Undefined until the first news. */
export const sessions = shallowRef<Session[]>();
export const heldWrites = shallowRef<HeldWrite[]>([]);
/** The latest first. */
export const calls = shallowRef<Call[]>([]);

export function followEngine(): void {
  [sessions.value, heldWrites.value, calls.value] = [undefined, [], []];
  const timer = setInterval(() => void refreshApprovals(), approvalsEvery);
  void refreshApprovals();
  follow<{ sessions: Session[]; requests: HeldWrite[]; calls?: Call[] }>('live follow', {}, {
    onEvent({ sessions: now, requests, calls: changed = [] }) {
      [sessions.value, heldWrites.value] = [now, requests];
      if (changed.length === 0) return;
      calls.value = [...new Map([...calls.value, ...changed].map(call => [call.id, call])).values()]
        .sort((a, b) => b.id - a.id)
        .slice(0, maxCalls);
      if (changed.some(call => !call.running && /ssh|userscript/.test(call.command))) void refreshApprovals();
    },
    onEnd(error) {
      clearInterval(timer);
      // The side panel's host outlives the daemon, and would start another at the next call.
      if (connection.ready) hangUp({ kind: 'stopped', detail: error?.code === 'CANCELLED' ? undefined : error?.message });
    },
  });
}

export function titleOf({ name, number = 0, folder = '', profile = '', is_sites }: Identity): string {
  if (is_sites) return say(['Site tab, {profile}', '站点标签页，{profile}'], { profile });
  return name ?? say(folder ? ['Agent ({folder}) #{number}', '智能体（{folder}）#{number}'] : ['Agent #{number}', '智能体 #{number}'], {
    folder, number,
  });
}

/** The latest call that is at work in a session, other than the person's own. */
export function runningIn({ id }: Session): Call | undefined {
  return calls.value.find(call => call.running && call.session?.id === id && call.front !== 'ui');
}
