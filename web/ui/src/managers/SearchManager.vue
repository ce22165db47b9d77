<script setup lang="ts">
import { ref, shallowRef } from 'vue';
import { confirm } from '../base/confirm';
import { notify } from '../base/notices';
import UiButton from '../base/UiButton.vue';
import UiEmpty from '../base/UiEmpty.vue';
import UiError from '../base/UiError.vue';
import UiField from '../base/UiField.vue';
import { words } from '../base/words';
import { call, inExtension } from '../client/client';
import { useAttempt, useLoaded } from '../client/loading';
import PlaceField from '../live/PlaceField.vue';
import { place, settingsFor, thisTab } from '../live/places';
import SearchModel from './SearchModel.vue';

interface Match {
  url: string;
  title: string;
  closed?: boolean;
  tabId?: number;
  matchedSnippets: string[];
}

const t = words({
  query: ['What the page is about', '页面的内容'],
  search: ['Search', '搜索'],
  nothing: ['Nothing matches', '没有匹配的结果'],
  nothingText: ['Search looks through the open tabs there, and the pages that are remembered.', '搜索范围是该位置已打开的标签页和已记住的页面。'],
  closed: ['Remembered', '已记住'],
  index: ['Index', '索引'],
  counts: [
    '{tabs} {tabs|tab|tabs}, {remembered} remembered {remembered|page|pages}, {passages} {passages|passage|passages}',
    '{tabs} 个标签页，{remembered} 个已记住的页面，{passages} 个段落',
  ],
  remembers: ['Closed pages are remembered for 30 days.', '已关闭的页面会保留 30 天。'],
  forgets: ['Closed pages are not remembered. To change that:', '不会记住已关闭的页面。如需开启：'],
  forget: ['Forget remembered pages', '清除已记住的页面'],
  forgot: ['Forgot {forgotten} {forgotten|page|pages}.', '已清除 {forgotten} 个页面。'],
});

const query = ref('');
const results = shallowRef<{ matchedTabs: Match[]; notes?: string[] }>();
const { busy, error, attempt } = useAttempt();
const there = <R,>(name: string, args = {}) => call<R>(name, args, { settings: settingsFor(place.value) });
const {
  value: index, error: unread, reload,
} = useLoaded(() => there<{ remembers: boolean; tabs: number; remembered?: number; passages: number }>('search status'));

async function search(): Promise<void> {
  results.value = await there('search', { query: query.value, limit: 20 });
  await reload();
}

async function forget(): Promise<void> {
  if (!await confirm({ title: t('forget'), action: t('delete'), danger: true })) return;
  notify(t('forgot', await there<{ forgotten: number }>('search forget')));
  await reload();
}

/** A tab of this browser is brought to the front, and not opened again. */
async function show({ tabId }: Match, event: Event): Promise<void> {
  if (!inExtension || place.value !== thisTab || tabId === undefined) return;
  event.preventDefault();
  await chrome.tabs.update(tabId, { active: true });
}
</script>

<template>
  <form class="row wrap" role="search" @submit.prevent="attempt(search)">
    <UiField class="grow query" :label="t('query')"><input v-model="query" type="search" required></UiField>
    <PlaceField />
    <UiButton kind="primary" icon="search" submit :busy="busy">{{ t('search') }}</UiButton>
  </form>
  <UiError :error="error" />
  <ul v-if="results?.matchedTabs.length" class="card list">
    <li v-for="(match, at) in results.matchedTabs" :key="at">
      <p class="row">
        <a v-if="/^https?:/.test(match.url)" :href="match.url" target="_blank" rel="noreferrer" @click="show(match, $event)">
          <b>{{ match.title || match.url }}</b>
        </a>
        <b v-else>{{ match.title }}</b>
        <span v-if="match.closed" class="badge">{{ t('closed') }}</span>
      </p>
      <p class="muted small clipped">{{ match.url }}</p>
      <p>{{ match.matchedSnippets.join(' ') }}</p>
    </li>
  </ul>
  <UiEmpty v-else-if="results" icon="search" :title="t('nothing')" :text="t('nothingText')" />
  <p v-for="note in results?.notes" :key="note" class="muted small">{{ note }}</p>
  <div class="beside">
    <SearchModel />
    <section class="card stack">
      <h2>{{ t('index') }}</h2>
      <UiError :error="unread" @retry="reload" />
      <template v-if="index">
        <p>{{ t('counts', { tabs: index.tabs, remembered: index.remembered ?? 0, passages: index.passages }) }}</p>
        <p class="muted">{{ t(index.remembers ? 'remembers' : 'forgets') }}</p>
        <pre v-if="!index.remembers">deckhand config set search_memory true</pre>
        <div v-if="index.remembered"><UiButton icon="trash" @click="forget">{{ t('forget') }}</UiButton></div>
      </template>
    </section>
  </div>
</template>

<style scoped>
form.row { align-items: end; }
.query { flex-basis: 280px; }
</style>
