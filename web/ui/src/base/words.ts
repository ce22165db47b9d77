import { language } from './preferences';

export type Phrase = readonly [english: string, chinese: string];

/** Fills in each {name}. {name|one|many} chooses a word by that number. */
export function say(phrase: Phrase, values: Record<string, string | number> = {}): string {
  return phrase[language.value === 'en' ? 0 : 1].replace(/\{(\w+)(?:\|(.*?)\|(.*?))?\}/g,
    (whole, name: string, one?: string, many?: string) => (values[name] === 1 ? one : many) ?? String(values[name] ?? whole));
}

const common = {
  add: ['Add', '添加'],
  back: ['Back', '返回'],
  cancel: ['Cancel', '取消'],
  close: ['Close', '关闭'],
  delete: ['Delete', '删除'],
  edit: ['Edit', '编辑'],
  name: ['Name', '名称'],
  remove: ['Remove', '移除'],
  retry: ['Try again', '重试'],
  save: ['Save', '保存'],
} as const;

/** A component keeps its words beside its markup, in both languages, so that neither can lack one. */
export function words<K extends string = never>(own?: Record<K, Phrase>) {
  const all = { ...common, ...own } as Record<K | keyof typeof common, Phrase>;
  return (key: keyof typeof all, values?: Record<string, string | number>) => say(all[key], values);
}

export function clockTime(when: string): string {
  return new Date(when).toLocaleTimeString(language.value, { hourCycle: 'h23' });
}

export function dateTime(when: string): string {
  return new Date(when).toLocaleString(language.value, { dateStyle: 'medium', timeStyle: 'short' });
}

export function duration(ms: number): string {
  return ms < 1000 ? `${String(Math.round(ms))} ms` : `${(ms / 1000).toFixed(1)} s`;
}
