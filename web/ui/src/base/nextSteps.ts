// A message names its next step as a command or an option. These say it with the controls that the application has.
import type { Phrase } from './words';

const inLive: Phrase = ['open a page in Live', '请在“实时”中打开页面'];
const inChat: Phrase = ['see the conversation in Chat', '请在“对话”中查看'];

/** By the first mention in a clause, which the phrase replaces whole. */
export const nextSteps: Record<string, Phrase | undefined> = {
  '--overwrite': ['choose another name', '请换一个名称'],
  '--skip': ['look at the page, and then choose to skip the step or to do it again', '请先查看页面，再选择跳过或再次执行该步骤'],
  '--repeat': ['to run it all the same, choose to do it again', '如仍要运行，请选择再次执行'],
  '--here': ['to go on all the same, tick “Go on although the page is not as the run left it”', '如仍要继续，请勾选“即使页面已不是运行停止时的状态也继续”'],
  '--partial': ['to go on, tick “Leave out what cannot be carried over”', '如要继续，请勾选“略去无法转换的部分”'],
  '--pick': ['say which one you mean', '请指定其中一个'],
  '--discard': ['Discard ends it', '点击“放弃”可结束录制'],
  '--kind': ['if it is CSS, choose that as its language', '如果它是 CSS，请在“语言”中选择 CSS'],
  '--encoding': ['save the file as UTF-8', '请将文件另存为 UTF-8'],
  'goto': inLive,
  'live resume': ['hand it back in Live', '请在“实时”中交还'],
  'flow resume': ['Resume goes on from there', '点击“继续运行”可从该处继续'],
  'flow publish': ['publish it again to renew the tool', '重新发布即可更新工具'],
  'trigger update': ['the old copy runs until you renew it under Triggers, or publish it again', '在“触发器”中更新或重新发布之前，仍会运行旧版本'],
  'record stop': ['stop the recording under Flows', '请在“流程”中停止录制'],
  'secret set': ['store it under Managers, Secrets', '请在“管理”的“密钥”中存储'],
  'model pull': ['download it below', '请在下方下载'],
  'search forget': ['forgetting all pages clears the memory', '清除全部页面即可重置'],
  'session close': ['close it in Live, or choose another place', '请在“实时”中关闭它，或另选位置'],
  'userscript on': ['let them run again under Managers, Userscripts', '请在“管理”的“用户脚本”中恢复运行'],
  'userscript enable': ['turn it on under Managers, Userscripts', '请在“管理”的“用户脚本”中启用'],
  'userscript get': ['read it again', '请重新审阅'],
  'ssh ask': ['an agent can ask you for an exception', '智能体可以请求你破例批准'],
  'chat show': inChat,
  'chat stop': inChat,
};

/** Advice for an agent, or for a list that is on the screen anyway. Any other command is one for the terminal. */
export const needless = new Set([
  'snapshot', 'tabs', 'switch-tab', 'close-tab', 'wait', 'eval', 'dialog', 'click', 'fill', 'upload', 'text', 'table', 'frames',
  'screenshot', 'requests', 'ask-person', 'trace start', 'trace stop', 'flow begin', 'flow list', 'flow runs', 'live list', 'marker list',
  'secret list', 'live requests', 'chat list', '--force', '--use', '--keep', '--timeout', '--from_row', '--everywhere',
]);
