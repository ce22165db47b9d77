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

export interface Session {
  id: string;
  name?: string;
  folder?: string;
  front: string;
  profile?: string;
  browser: 'headless' | 'window' | 'attached' | 'extension';
  is_sites?: boolean;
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
  session?: string;
  is_step?: boolean;
  detail?: string;
  running?: boolean;
  ms: number;
  code?: string;
  result?: string;
}

const maxCalls = 300;
// Another process may store a userscript, of which the daemon hears nothing.
const approvalsEvery = 10_000;

/** Undefined until the first news. */
export const sessions = shallowRef<Session[]>();
/** The latest first. */
export const calls = shallowRef<Call[]>([]);

export function followEngine(): void {
  [sessions.value, calls.value] = [undefined, []];
  const timer = setInterval(() => void refreshApprovals(), approvalsEvery);
  void refreshApprovals();
  follow<{ sessions: Session[]; calls?: Call[] }>('live follow', {}, {
    onEvent({ sessions: now, calls: changed = [] }) {
      sessions.value = now;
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

export function sessionNamed(name: string): Session | undefined {
  return sessions.value?.find(session => session.name === name);
}

export function titleOf(session: Session): string {
  if (session.is_sites) return say(['Site tab, {profile}', '站点标签页，{profile}'], { profile: session.profile ?? '' });
  return session.name ?? say(['Agent ({folder})', '智能体（{folder}）'], { folder: session.folder ?? session.id.slice(0, 8) });
}
