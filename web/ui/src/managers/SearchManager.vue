<script setup lang="ts">
import { ref, shallowRef, watch } from 'vue';
import { worded } from '../base/messages';
import UiButton from '../base/UiButton.vue';
import UiEmpty from '../base/UiEmpty.vue';
import UiError from '../base/UiError.vue';
import UiField from '../base/UiField.vue';
import { words } from '../base/words';
import { call, inExtension } from '../client/client';
import { useAttempt, useLoaded } from '../client/loading';
import PlaceField from '../live/PlaceField.vue';
import { lookIn, settingsFor, thisTab } from '../live/places';
import ForgetDialog from './ForgetDialog.vue';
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
  remember: ['Remember closed pages for 30 days', '将已关闭的页面保留 30 天'],
  rememberHint: ['Their text is kept on this machine, for every session.', '页面文本保存在本机，对所有会话生效。'],
  fixed: ['This session was started with its own value of search_memory.', '此会话启动时单独指定了 search_memory。'],
  isolated: ['This session has no profile, so it remembers nothing.', '此会话没有配置文件，因此不会记住页面。'],
  forget: ['Forget pages…', '清除页面…'],
  forgetIt: ['Forget {title}', '清除 {title}'],
});

interface Index {
  remembers: boolean;
  memory_is_on: boolean;
  memory_is_fixed: boolean;
  tabs: number;
  remembered?: number;
  passages: number;
}

const query = ref('');
/** `query` is the one that they answer. */
const results = shallowRef<{ query: string; matchedTabs: Match[]; notes?: string[] }>();
const forgetting = shallowRef<{ url?: string }>();
const { busy, error, attempt } = useAttempt();
const there = <R,>(name: string, args = {}) => call<R>(name, args, { settings: settingsFor(lookIn.value) });
const { value: index, error: unread, reload } = useLoaded(() => there<Index>('search status'));
watch(lookIn, () => { results.value = undefined; });

async function search(text?: string): Promise<void> {
  results.value = undefined;
  if (text) results.value = { query: text, ...await there<{ matchedTabs: Match[] }>('search', { query: text, limit: 20 }) };
  await reload();
}

const searchAgain = () => attempt(() => search(results.value?.query));

async function setMemory({ target }: Event): Promise<void> {
  const box = target as HTMLInputElement;
  try {
    await call('config set', { key: 'search_memory', value: String(box.checked) });
  } catch (thrown) {
    box.checked = !box.checked;
    throw thrown;
  }
  await searchAgain();
}

/** A tab of this browser is brought to the front, and not opened again. */
async function show({ tabId }: Match, event: Event): Promise<void> {
  if (!inExtension || lookIn.value !== thisTab || tabId === undefined) return;
  event.preventDefault();
  await chrome.tabs.update(tabId, { active: true });
}
</script>

<template>
  <form class="row wrap" role="search" @submit.prevent="attempt(() => search(query))">
    <UiField class="grow query" :label="t('query')"><input v-model="query" pattern=".*\S.*" type="search" required></UiField>
    <PlaceField v-model="lookIn" agents />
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
        <UiButton
          v-if="match.closed || index?.remembers" class="forget" kind="quiet" icon="trash"
          :label="t('forgetIt', { title: match.title || match.url })" @click="forgetting = { url: match.url }"
        />
      </p>
      <p class="muted small clipped">{{ match.url }}</p>
      <p>{{ match.matchedSnippets.join(' ') }}</p>
    </li>
  </ul>
  <UiEmpty v-else-if="results" icon="search" :title="t('nothing')" :text="t('nothingText')" />
  <p v-for="note in results?.notes" :key="note" class="muted small">{{ worded(note) }}</p>
  <div class="beside">
    <SearchModel />
    <section class="card stack">
      <h2>{{ t('index') }}</h2>
      <UiError :error="unread" @retry="reload" />
      <template v-if="index">
        <p>{{ t('counts', { tabs: index.tabs, remembered: index.remembered ?? 0, passages: index.passages }) }}</p>
        <div class="stack tight">
          <label class="row">
            <input type="checkbox" role="switch" :checked="index.memory_is_on" :disabled="index.memory_is_fixed" @change="setMemory">
            {{ t('remember') }}
          </label>
          <p class="muted small">
            {{ t(index.memory_is_fixed ? 'fixed' : index.memory_is_on && !index.remembers ? 'isolated' : 'rememberHint') }}
          </p>
        </div>
        <div><UiButton icon="trash" @click="forgetting = {}">{{ t('forget') }}</UiButton></div>
      </template>
    </section>
  </div>
  <ForgetDialog v-if="forgetting" :url="forgetting.url" @close="forgetting = undefined" @forgotten="searchAgain" />
</template>

<style scoped>
form.row { align-items: end; }
.forget { margin-left: auto; }
.query { flex-basis: 280px; }
</style>
