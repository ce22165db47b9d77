// What the flow commands answer with.

export interface FlowSummary {
  name: string;
  description?: string;
  steps?: number;
  variables?: string[];
  published?: boolean;
  /** Since it was published. */
  changed?: boolean;
  error?: string;
}

export interface Variable {
  name: string;
  type: 'string' | 'number' | 'boolean' | 'list' | 'secret';
  default: string;
  required: boolean;
  description: string;
  enum: string[] | null;
}

export interface Inspection {
  mistake: string;
  toolsets: string[];
  variables: Variable[];
  commands: { line: number; command: string; args: Record<string, unknown> }[];
}

export type Status = 'running' | 'succeeded' | 'failed' | 'interrupted' | 'retried' | 'skipped';

export interface Entry {
  step: string;
  status: Status;
  message?: string;
  ms: number;
}

export interface Run {
  id: string;
  flow: string;
  session?: string;
  trigger?: string;
  status: Status;
  started: string;
  finished?: string;
  entries: Entry[];
  outputs?: unknown;
  error?: { code: string; message: string };
  screenshot?: string;
}
