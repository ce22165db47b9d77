import type { Component } from 'vue';
import type { Icon } from '../base/icons';
import type { Phrase } from '../base/words';
import ChatView from '../chat/ChatView.vue';
import { asking, list } from '../chat/list';
import FlowsView from '../flows/FlowsView.vue';
import { approvals } from '../live/approvals';
import { heldWrites, sessions } from '../live/feed';
import LiveView from '../live/LiveView.vue';
import ManagersView from '../managers/ManagersView.vue';
import SettingsView from './SettingsView.vue';

interface View {
  /** The first part of its address: #/NAME. */
  name: string;
  title: Phrase;
  icon: Icon;
  /** It fills the main area, which scrolls. Give it the class `page`, or a height of 100%. */
  component: Component;
  /** How many things in it wait for the person. */
  waiting?: () => number;
}

/** The navigation, in order. A new view needs only its line here. */
export const views: [View, ...View[]] = [
  {
    name: 'live', title: ['Live', '实时'], icon: 'live', component: LiveView,
    waiting: () => approvals.value.length + heldWrites.value.length + (sessions.value?.filter(session => session.reason).length ?? 0),
  },
  {
    name: 'chat', title: ['Chat', '对话'], icon: 'chat', component: ChatView,
    waiting: () => asking.value.length + Number(!!list.value?.offered),
  },
  { name: 'flows', title: ['Flows', '流程'], icon: 'flow', component: FlowsView },
  { name: 'managers', title: ['Managers', '管理'], icon: 'toolbox', component: ManagersView },
  { name: 'settings', title: ['Settings', '设置'], icon: 'settings', component: SettingsView },
];
