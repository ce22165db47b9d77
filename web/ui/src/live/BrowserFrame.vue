<script setup lang="ts">
// A session as a small browser: its tabs, an address bar and the picture.
import { computed, ref, watch } from 'vue';
import { legible } from '../base/legible';
import UiButton from '../base/UiButton.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import type { Session } from './feed';
import LivePicture from './LivePicture.vue';

const props = defineProps<{
  session: Session;
  interactive?: boolean;
  /** While an element is picked, the tabs that show the picker. In any other, a click would be the page's. */
  pickable?: number[];
}>();
const t = words({
  tabs: ['Tabs', '标签页'],
  address: ['Address', '地址'],
  forward: ['Forward', '前进'],
  reload: ['Reload', '刷新'],
  actual: ['Show at actual size', '按实际大小显示'],
  fit: ['Fit to the window', '适应窗口'],
  untitled: ['New tab', '新标签页'],
  noTab: ['This session has no tab open.', '此会话没有打开的标签页。'],
  asks: ['The page says:', '页面提示：'],
  answer: ['Your answer', '你的回答'],
  ok: ['OK', '确定'],
  current: ['Agent', '智能体'],
  currentHint: ['The tab that the agent works in', '智能体正在使用的标签页'],
  follow: ['Follow the agent', '跟随智能体'],
});

const chosen = ref<number>();
const tab = computed(() => {
  const { tabs } = props.session;
  return tabs.find(one => one.index === chosen.value) ?? tabs.find(one => one.active) ?? tabs[0];
});
const target = computed(() => ({ id: props.session.id, tab: tab.value?.index }));
const takesInput = computed(() => props.interactive || !!props.pickable?.includes(tab.value?.index ?? -1));
const actualSize = ref(false);
const address = ref('');
const answer = ref('');

watch(() => tab.value?.url, url => { address.value = url ?? ''; }, { immediate: true });
watch(() => tab.value?.dialog?.default, usual => { answer.value = usual ?? ''; }, { immediate: true });
watch(() => props.session.tabs.find(one => one.active)?.index, () => { chosen.value = undefined; });
watch(() => props.interactive, steers => {
  if (!steers && !props.pickable) chosen.value = undefined;
});
// A tab that the person's click opens, as to sign in, is the one that they want to see.
watch(() => props.session.tabs.at(-1)?.index ?? -1, (newest, before) => {
  if (props.interactive && newest > before) chosen.value = newest;
});

const visit = (to: string) => call('live go', { ...target.value, to });
const settle = (accept: boolean) =>
  call('live dialog', { ...target.value, accept, text: tab.value?.dialog?.type === 'prompt' ? answer.value : undefined });
</script>

<template>
  <div class="frame" :class="{ interactive }">
    <template v-if="tab">
      <div class="strip" role="group" :aria-label="t('tabs')">
        <button
          v-for="one in session.tabs" :key="one.index" type="button" class="row" :aria-pressed="one === tab" :title="one.url"
          @click="chosen = one.index"
        >
          <span class="clipped">{{ legible(one.title || one.url).replace(/^about:blank$/, '') || t('untitled') }}</span>
          <span v-if="one.active && session.tabs.length > 1" class="badge info" :title="t('currentHint')">{{ t('current') }}</span>
        </button>
      </div>
      <div class="bar row">
        <template v-if="interactive">
          <UiButton kind="quiet" icon="back" repeats :label="t('back')" @click="visit('back')" />
          <UiButton kind="quiet" icon="forward" repeats :label="t('forward')" @click="visit('forward')" />
          <UiButton kind="quiet" icon="refresh" :label="t('reload')" @click="visit('reload')" />
        </template>
        <input
          v-model="address" class="grow" :readonly="!interactive" :aria-label="t('address')" spellcheck="false"
          @keydown.enter.prevent="interactive && visit(address)"
        >
        <UiButton v-if="!tab.active && !interactive && !pickable" @click="chosen = undefined">{{ t('follow') }}</UiButton>
        <UiButton
          kind="quiet" :icon="actualSize ? 'fit' : 'search'" :label="t(actualSize ? 'fit' : 'actual')" @click="actualSize = !actualSize"
        />
      </div>
      <div v-if="tab.dialog" class="banner warn row wrap" role="alert">
        <p class="grow lines"><b>{{ t('asks') }}</b> {{ legible(tab.dialog.message) }}</p>
        <template v-if="interactive || pickable">
          <input v-if="tab.dialog.type === 'prompt'" v-model="answer" :aria-label="t('answer')" @keydown.enter.prevent="settle(true)">
          <UiButton v-if="tab.dialog.type !== 'alert'" @click="settle(false)">{{ t('cancel') }}</UiButton>
          <UiButton kind="primary" @click="settle(true)">{{ t('ok') }}</UiButton>
        </template>
      </div>
      <LivePicture
        :key="`${session.id} ${tab.index}`" :session="session.id" :tab="tab.index" :interactive="takesInput" :actual-size="actualSize"
        @mousedown.capture="pickable && $event.detail > 1 && $event.stopPropagation()"
      />
    </template>
    <p v-else class="none muted">{{ t('noTab') }}</p>
  </div>
</template>

<style scoped>
.frame { overflow: hidden; border: 1px solid var(--color-border); border-radius: var(--radius-card); background: var(--color-surface); }
.frame.interactive { border-color: var(--color-accent); }
.frame:has(textarea:focus) { outline: var(--focus-ring); }
.strip { display: flex; padding: var(--space-1) var(--space-2) 0; overflow-x: auto; background: var(--color-hover); }
.strip button {
  flex: 0 1 200px; min-width: 80px; padding: 6px var(--space-3); border: 0; border-radius: var(--radius-control) var(--radius-control) 0 0;
  background: none; color: var(--color-muted); font: inherit; font-size: var(--text-small); text-align: start; cursor: pointer;
  outline-offset: -2px;
}
.strip .badge { border: 1px solid; }
.strip button[aria-pressed="true"] { background: var(--color-surface); color: var(--color-text); }
.bar { gap: 2px; padding: var(--space-1) var(--space-2); border-bottom: 1px solid var(--color-border); }
.bar input {
  padding-inline: var(--space-3); border-color: transparent; border-radius: var(--control-height); background: var(--color-page);
  font-size: var(--text-small); text-overflow: ellipsis;
}
.banner { border-radius: 0; }
.banner p { flex-basis: 200px; }
.none { padding: var(--space-6); text-align: center; }
</style>
