<script setup lang="ts">
import { computed, watch, watchEffect } from 'vue';
import { asked } from '../base/confirm';
import { dismiss, notices } from '../base/notices';
import { language, theme } from '../base/preferences';
import { href, route } from '../base/route';
import UiButton from '../base/UiButton.vue';
import UiDialog from '../base/UiDialog.vue';
import UiIcon from '../base/UiIcon.vue';
import { say, words } from '../base/words';
import { connect, connection } from '../client/client';
import { followEngine } from '../live/feed';
import ActivityBar from './ActivityBar.vue';
import ConnectionLost from './ConnectionLost.vue';
import { useStoredPreferences } from './storedPreferences';
import { views } from './views';

const t = words({ views: ['Views', '视图'], waiting: ['waiting for you', '项待处理'] });
const current = computed(() => views.find(view => view.name === route.value[0]) ?? views[0]);

watchEffect(() => {
  document.documentElement.lang = language.value;
  document.documentElement.dataset.theme = theme.value;
  const waiting = views.reduce((sum, view) => sum + (view.waiting?.() ?? 0), 0);
  document.title = `${waiting ? `(${String(waiting)}) ` : ''}${say(current.value.title)} · deckhand`;
});
watch(() => connection.epoch, followEngine);
useStoredPreferences();
connect();
</script>

<template>
  <div class="shell">
    <nav :aria-label="t('views')">
      <p class="brand"><img src="/icon.svg" alt="">deckhand</p>
      <a v-for="view in views" :key="view.name" :href="href(view.name)" :aria-current="view === current ? 'page' : undefined">
        <UiIcon :name="view.icon" />{{ say(view.title) }}
        <span v-if="view.waiting?.()" class="count">{{ view.waiting() }}<span class="unseen">{{ t('waiting') }}</span></span>
      </a>
    </nav>
    <main>
      <ConnectionLost v-if="connection.loss" :loss="connection.loss" />
      <div v-if="connection.epoch" v-show="connection.ready" :key="connection.epoch" class="view">
        <component :is="current.component" />
      </div>
      <!-- These take room of their own, so that they cover nothing. -->
      <div class="notices" role="status">
        <div v-for="notice in notices" :key="notice.id" class="banner" :class="notice.failed ? 'bad' : 'good'">
          <UiIcon :name="notice.failed ? 'alert' : 'check'" />
          <p class="grow lines">{{ notice.text }}</p>
          <UiButton kind="quiet" icon="close" :label="t('close')" @click="dismiss(notice)" />
        </div>
      </div>
      <ActivityBar v-if="connection.ready" />
    </main>
    <UiDialog
      v-if="asked" :title="asked.title" :action="asked.action" :danger="asked.danger" @close="asked.answer(false)"
      @submit="asked.answer(true)"
    >
      <p v-if="asked.text" class="lines">{{ asked.text }}</p>
    </UiDialog>
  </div>
</template>

<style scoped>
.shell { display: grid; grid-template: minmax(0, 1fr) / 184px minmax(0, 1fr); height: 100dvh; }
main { display: flex; flex-direction: column; overflow: auto; }
.view { position: relative; flex: 1; min-height: 0; overflow: auto; }
nav {
  display: flex; flex-direction: column; gap: var(--space-1); padding: var(--space-3); border-right: 1px solid var(--color-border);
  background: var(--color-surface);
}
nav a, .brand { display: flex; align-items: center; gap: var(--space-2); padding: var(--space-2); }
nav a { border-radius: var(--radius-control); color: var(--color-muted); font-weight: 500; text-decoration: none; white-space: nowrap; }
nav a:hover { background: var(--color-hover); }
nav a[aria-current] { background: var(--color-accent-wash); color: var(--color-accent); }
.count {
  margin-left: auto; padding-inline: 6px; border-radius: var(--radius-card); background: var(--color-danger); color: var(--color-on-danger);
  font-size: var(--text-small);
}
nav .icon { font-size: var(--text-large); }
.brand { margin-bottom: var(--space-3); font-size: var(--text-large); font-weight: 650; }
.brand img { width: var(--space-5); }
.notices { flex: none; max-height: 30dvh; overflow: auto; }
.notices .banner { padding-block: var(--space-1); border-width: 1px 0 0; border-radius: 0; }

@media (width < 720px) {
  .shell { grid-template: auto minmax(0, 1fr) / minmax(0, 1fr); }
  nav { flex-direction: row; padding: var(--space-1); border-right: 0; border-bottom: 1px solid var(--color-border); }
  nav a { flex: 1; flex-direction: column; gap: 0; padding: var(--space-1) 0; font-size: var(--text-small); }
  nav a { position: relative; }
  .count { position: absolute; top: 0; left: calc(50% + var(--space-2)); }
  .brand { display: none; }
}
</style>
