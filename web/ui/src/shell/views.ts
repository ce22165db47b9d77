import type { Component } from 'vue';
import type { Icon } from '../base/icons';
import type { Phrase } from '../base/words';
import SettingsView from './SettingsView.vue';

export interface View {
  /** The first part of its address: #/NAME. */
  name: string;
  title: Phrase;
  icon: Icon;
  /** It fills the main area, which scrolls. Give it the class `page`, or a height of 100%. */
  component: Component;
}

/** The navigation, in order. A new view needs only its line here. */
export const views: [View, ...View[]] = [
  { name: 'settings', title: ['Settings', '设置'], icon: 'settings', component: SettingsView },
];
