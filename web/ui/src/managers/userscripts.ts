import { unsavedWork } from '../base/unsaved';

export interface ScriptSummary {
  id: string;
  name: string;
  description: string;
  status: 'enabled' | 'disabled' | 'pending' | 'transient';
  sourceType: 'js' | 'css';
  matches: string[];
  world: string;
  runAt: string;
}

export interface Script extends ScriptSummary {
  excludes: string[];
  allFrames: boolean;
  approved: boolean;
  revision: string;
  script: string;
}

export type ScriptForm = Record<'name' | 'script' | 'kind' | 'matches' | 'excludes' | 'runAt' | 'world', string>;

export const scriptDraftKey = 'userscript';

/** What was in the editor when the connection was lost. */
export const unsavedScript = () => unsavedWork.get(scriptDraftKey)?.state as { id?: string; form: ScriptForm } | undefined;
