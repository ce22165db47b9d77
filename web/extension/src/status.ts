// What the worker and the extension's own pages say to each other, over a port of this name.
export const statusPort = 'status';

/** Who drives a tab: a named session, or the private one of an agent that works in a folder. */
export interface Agent {
  id: string;
  session?: string;
  folder?: string;
  /** If there are any, its pages may reach no others. */
  allowedDomains?: string[];
}

export interface Status {
  /** Whether the deckhand program answers. If not, problem has the browser's reason. */
  host: 'connecting' | 'ready' | 'missing';
  problem: string;
  /** What tells this browser profile from others that have the extension. */
  name: string;
  stopped: boolean;
  offLimits: string[];
  agents: (Agent & { tabs: { id: number; title: string }[] })[];
  /** How the last flow that a shortcut or the context menu started has ended. The visual editor has no name. */
  lastRun?: { name: string; failure?: string };
}

export type Order =
  | { order: 'stop' | 'resume' | 'reconnect' }
  | { order: 'rename'; name: string }
  | { order: 'forbid' | 'allow'; site: string };
