<script setup lang="ts">
// What goes on in another view than the one that is shown.
import { computed } from 'vue';
import type { Icon } from '../base/icons';
import { href, route } from '../base/route';
import UiIcon from '../base/UiIcon.vue';
import { words } from '../base/words';
import { going } from '../flows/running';
import { heldWrites, sessions, titleOf } from '../live/feed';
import { isSteered } from '../live/steering';
import { pulling } from '../managers/modelDownload';

const t = words({
  title: ['Going on elsewhere', '其他视图中的活动'],
  asks: ['{name} needs you', '{name} 需要你的帮助'],
  held: ['{count} {count|request waits|requests wait} for your answer', '{count} 个请求等待你的回答'],
  steered: ['You still have control of {name}, and its agent waits', '你仍在控制 {name}，其智能体正在等待'],
  recording: ['Recording in {name}', '正在 {name} 中录制'],
  running: ['Running {name}', '正在运行 {name}'],
  pulling: ['Downloading the search model', '正在下载搜索模型'],
});

interface Activity {
  icon: Icon;
  text: string;
  /** It is not listed while the address begins with `shownAt`. */
  shownAt: string[];
  item?: string;
}

const activities = computed(() => {
  const all: Activity[] = [];
  if (heldWrites.value.length > 0) all.push({ icon: 'shield', text: t('held', { count: heldWrites.value.length }), shownAt: ['live'] });
  for (const session of sessions.value ?? []) {
    const name = titleOf(session), live = { shownAt: ['live'], item: session.id };
    if (session.reason) all.push({ icon: 'alert', text: t('asks', { name }), ...live });
    else if (session.paused && isSteered(session)) all.push({ icon: 'pointer', text: t('steered', { name }), ...live });
    if (session.recording) all.push({ icon: 'record', text: t('recording', { name }), shownAt: ['flows', 'record'] });
  }
  if (going.value) all.push({ icon: 'play', text: t('running', { name: going.value.flow }), shownAt: ['flows', 'runs', 'now'] });
  if (pulling.busy.value) all.push({ icon: 'download', text: t('pulling'), shownAt: ['managers', 'search'] });
  const here = route.value.length > 0 ? route.value : ['live'];
  return all.filter(({ shownAt }) => shownAt.some((part, at) => part !== here[at]));
});
</script>

<template>
  <section v-if="activities.length" class="activities row wrap small" :aria-label="t('title')">
    <a v-for="{ icon, text, shownAt, item } in activities" :key="text" class="row" :href="href(...shownAt, ...item ? [item] : [])">
      <UiIcon :name="icon" />{{ text }}
    </a>
  </section>
</template>

<style scoped>
.activities {
  gap: 0 var(--space-5); padding: 0 var(--space-4); border-top: 1px solid var(--color-border); background: var(--color-accent-wash);
}
a { min-height: var(--control-height); font-weight: 600; }
</style>
