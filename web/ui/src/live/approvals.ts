// What waits for the person's yes or no, of every kind.
import { shallowRef } from 'vue';
import { request } from '../client/client';
import type { ScriptSummary } from '../managers/userscripts';

export interface SshRequest {
  id: string;
  host_id: string;
  details: { user: string; command: string; sudo?: string; rule?: string; uses: number; seconds: number; note?: string };
}

type Approval = { kind: 'ssh' } & SshRequest | { kind: 'userscript' } & ScriptSummary;

export const approvals = shallowRef<Approval[]>([]);
let latest = 0;

/** A kind that cannot be read is left out here; its own manager or command says why. */
export async function refreshApprovals(): Promise<void> {
  const mine = ++latest;
  const [ssh, scripts] = await Promise.all([
    request<{ requests: SshRequest[] }>('ssh requests'),
    request<{ items: ScriptSummary[] }>('userscript list', { status: 'pending' }),
  ]);
  if (mine !== latest) return;
  approvals.value = [
    ...ssh.error ? [] : ssh.data.requests.map(asked => ({ kind: 'ssh' as const, ...asked })),
    ...scripts.error ? [] : scripts.data.items.map(script => ({ kind: 'userscript' as const, ...script })),
  ];
}
