// The commands that a step can be, and the words for steps.
import { isMap, isSeq } from 'yaml';
import { type Phrase, say } from '../base/words';
import { shown } from './draft';
import type { Step } from './steps';

export interface Param {
  name: string;
  aliases: string[];
  required: boolean;
  schema: { type?: string; enum?: string[]; description?: string };
}

export interface Command {
  name: string;
  aliases: string[];
  topic: string;
  summary: string;
  args: string;
  takes_targets: boolean;
  params: Param[];
}

export const controlWords: Record<string, { title: Phrase; summary: Phrase } | undefined> = {
  then: { title: ['if', '如果'], summary: ['Take one of two ways.', '在两条路径中选择一条。'] },
  for_each: { title: ['for each', '遍历'], summary: ['A round for each item or element.', '对每个条目或元素执行一轮。'] },
  while: { title: ['while', '当…时循环'], summary: ['Rounds for as long as a condition holds.', '条件成立时反复执行。'] },
  assert: { title: ['assert', '断言'], summary: ['Fail unless a condition comes to hold.', '条件不成立则失败。'] },
  set: { title: ['set', '赋值'], summary: ['Assign values.', '给变量赋值。'] },
  flow: { title: ['run a flow', '运行子流程'], summary: ['Run another flow.', '运行另一个流程。'] },
};

/** The steps that the palette offers first. Other commands have only their own summary, in English. */
export const commonSteps = new Map<string, Phrase>([
  ['goto', ['Open an address.', '打开网址。']],
  ['click', ['Click an element.', '点击元素。']],
  ['fill', ['Fill in a field.', '填写输入框。']],
  ['select', ['Choose from a list.', '在列表中选择选项。']],
  ['press', ['Press a key or chord.', '按下按键或组合键。']],
  ['wait', ['Wait for the page.', '等待文本、元素或网址出现。']],
  ['text', ['Read the visible text.', '读取可见的文本。']],
  ['table', ['Read a table or rows.', '读取表格或重复的行。']],
]);

const chineseTopics: Record<string, string | undefined> = {
  Go: '导航', Act: '操作', Read: '读取', Tabs: '标签页', Vision: '视觉', Devtools: '开发者工具', Servers: '服务器', Xiaohongshu: '小红书', Flows: '流程',
  Serve: '服务',
};

export const summaryOf = ({ name, summary }: Command) => say(commonSteps.get(name) ?? [summary, summary]);
export const topicOf = ({ topic }: Command) => say([topic, chineseTopics[topic] ?? topic]);

/** Names may be written in camel, kebab or snake case. */
export function goesBy(named: { name: string; aliases: string[] }, written: string): boolean {
  const fold = (name: string) => name.toLowerCase().replace(/[-_]/g, '');
  return [named.name, ...named.aliases].some(name => fold(name) === fold(written));
}

export function titleOf(action: string): string {
  const control = controlWords[action];
  return control ? say(control.title) : action;
}

function brief(node: unknown): string {
  if (isSeq(node)) return node.items.map(brief).join(' · ');
  if (!isMap(node)) return shown(node);
  const name = ['name', 'placeholder', 'field', 'test_id', 'id', 'css'].map(key => shown(node.get(key, true))).find(Boolean);
  if (name && (node.has('role') || node.has('css'))) return `${shown(node.get('role', true))} “${name}”`.trim();
  return node.items.map(({ key, value }) => shown(value) === 'true' ? shown(key) : brief(value)).filter(Boolean).join(' · ');
}

export function conditionOf(node: unknown): string {
  return isMap(node) ? node.items.map(({ key, value }) => `${shown(key)}: ${brief(value)}`).join(', ') : shown(node);
}

/** What tells a step from others of its kind, in a line. */
export function detailOf(step: Step): string {
  if (step.action === 'then') return conditionOf(step.get('if'));
  return (['while', 'assert', 'set'].includes(step.action) ? conditionOf : brief)(step.get(step.action));
}
