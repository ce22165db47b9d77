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
