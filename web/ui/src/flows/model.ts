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

export type Status = 'running' | 'succeeded' | 'failed' | 'interrupted' | 'retried' | 'skipped' | 'unknown' | 'stopped';

export interface Entry {
  step: string;
  status: Status;
  message?: string;
  ms: number;
  notes?: string[];
}

export interface Row {
  row: number;
  status: Status;
  error?: string;
  outputs?: unknown;
  /** The record of a row that failed. */
  run?: string;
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
  vars?: Record<string, unknown>;
  /** Set for a run over the rows of a file, and `part_of` for one of its rows. */
  batch?: { data: string; output?: string; vars?: Record<string, unknown> };
  part_of?: string;
  row?: number;
}

/** A run that was cancelled is on record as failed. */
export const statusOf = ({ status, error }: Run): Status => error?.code === 'CANCELLED' ? 'stopped' : status;

/** Takes apart a step's name, as in: step 2.else.1 (line 14 of login, click button "Add"). */
export function stepNamed(name: string): { number: string; line?: string; subflow?: string; label: string } {
  const [, number = '', line, subflow, label = name] = /^step (\S+) \(line (\d+)(?: of ([^,]+))?, (.*)\)/s.exec(name) ?? [];
  return { number, line, subflow, label };
}
