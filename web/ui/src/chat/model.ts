// What the chat commands answer with; internal/feature/chat has the Go side.
import { inExtension, type Options } from '../client/client';

export interface Setup {
  engine: string;
  model: string;
  folder: string;
  permissions: 'ask' | 'edits' | 'read' | 'all';
  toolsets: string[];
  engine_tools: boolean;
  options: string[];
}

export interface Header extends Setup {
  id: string;
  title: string;
  state: 'idle' | 'working' | 'asking';
  model_used: string;
  sites: string[] | null;
  usage: { input: number; output: number; dollars?: number };
  updated: string;
  revision: number;
}

export interface Tool {
  name: string;
  ours: boolean;
  class: 'plan' | 'edit' | 'write' | 'run' | 'search';
  status: 'running' | 'asking' | 'done' | 'failed' | 'denied' | 'stopped';
  summary?: string;
  detail?: string;
  diff?: string;
  added?: number;
  removed?: number;
  reason?: string;
  output?: string;
}

export interface Change {
  property?: string;
  before: string;
  after: string;
}

export interface Changes {
  site: string;
  note?: string;
  report: {
    elements: {
      path: string[]; source?: { file?: string; line?: number; component?: string }; texts?: Change[]; classes?: Change; styles?: Change[];
    }[];
  };
}

export interface Item {
  id: number;
  kind: 'person' | 'agent' | 'tool' | 'notice';
  text?: string;
  severity?: 'info' | 'success' | 'warning' | 'error';
  code?: string;
  images?: string[];
  tab?: { url: string; title: string; selection?: string };
  no_tab?: string;
  changes?: Changes;
  tool?: Tool;
}

export interface Engine {
  name: string;
  title: string;
  program: string;
  install: string;
}

export interface Draft {
  text: string;
  images: string[];
  tab: boolean;
}

export const tones = { info: 'info', success: 'good', warning: 'warn', error: 'bad' } as const;

/** The side panel means the browser that it is in. In a tab, deckhand chooses as it does for the command line. */
export const here: Options = inExtension ? { settings: { session: 'default-chrome', cdp: 'extension' } } : {};

export function setupOf({ engine, model, folder, permissions, toolsets, engine_tools, options }: Setup): Setup {
  return { engine, model, folder, permissions, toolsets, engine_tools, options };
}

export function lastPart(path: string): string {
  return path.split(/[/\\]/).findLast(Boolean) ?? path;
}
