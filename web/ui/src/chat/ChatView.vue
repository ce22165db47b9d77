<script lang="ts">
// These outlive the view, so that a look at another loses nothing.
const draft = ref<Draft>({ text: '', images: [], tab: true });
let lastShown: string | undefined;
</script>

<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import { notify } from '../base/notices';
import { remembered } from '../base/preferences';
import { become, go, route } from '../base/route';
import UiButton from '../base/UiButton.vue';
import UiEmpty from '../base/UiEmpty.vue';
import UiError from '../base/UiError.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import { useLoaded } from '../client/loading';
import ChatComposer from './ChatComposer.vue';
import ChatList from './ChatList.vue';
import ChatOffer from './ChatOffer.vue';
import ChatSetup from './ChatSetup.vue';
import ChatTimeline from './ChatTimeline.vue';
import { useConversation } from './following';
import { asking, conversations, list, listError, reloadList } from './list';
import { type Draft, type Engine, type Header, here, lastPart, type Setup, setupOf } from './model';

const t = words({
  fresh: ['New conversation', '新对话'],
  history: ['Conversations', '对话记录'],
  editor: ['Visual editor', '可视化编辑器'],
  editorOpen: ['The editor is open in the page.', '编辑器已在页面中打开。'],
  welcome: ['Ask, or hand over a job', '提问，或交办一件事'],
  welcomeText: [
    '{engine} works in your browser, and asks before it changes anything. Give it a project folder, and it can change your code too.',
    '{engine} 会在你的浏览器中工作，做任何更改前都会先询问。指定项目文件夹后，它还能修改你的代码。',
  ],
  missing: ['No agent program was found', '未找到智能体程序'],
  missingText: [
    'The chat runs your own Claude Code or Codex. Install one, and sign in to it:',
    '对话功能使用你自己的 Claude Code 或 Codex。请安装其中之一并登录：',
  ],
  elsewhere: ['If one is installed already, say where, and then open deckhand anew:', '如果已经安装，请指定其路径，然后重新打开 deckhand：'],
  edits: ['edits unasked', '自动编辑'],
  read: ['read only', '只读'],
  all: ['never asks', '从不询问'],
});

const id = computed(() => route.value[1]);
const { header, items, error } = useConversation(id);
const { value: engines, error: enginesError, reload: findEngines } =
  useLoaded(async () => (await call<{ engines: Engine[] }>('chat engines')).engines);
const folders = computed(() => [...new Set(conversations.value.map(one => one.folder).filter(Boolean))]);
const installed = computed(() => engines.value?.filter(one => one.program) ?? []);
const showsList = ref(false);
const showsSetup = ref(false);

// Only the engine is remembered, so that every conversation begins by asking.
const defaultEngine = remembered<string>('chat-engine', '');
const chosen = ref<Setup>();
const usual = computed<Setup>(() => ({
  engine: (installed.value.find(one => one.name === defaultEngine.value) ?? installed.value[0])?.name ?? 'claude',
  model: '', folder: '', permissions: 'ask', toolsets: ['browser', 'edit'], engine_tools: false, options: [],
}));
const setup = computed(() => chosen.value ?? (header.value ? setupOf(header.value) : usual.value));
const engineTitle = computed(() => engines.value?.find(one => one.name === setup.value.engine)?.title ?? '');
const summary = computed(() => {
  const { model, folder, permissions } = setup.value;
  return [engineTitle.value, permissions === 'ask' ? '' : t(permissions), folder && lastPart(folder), model].filter(Boolean).join(' · ');
});

watch(id, () => { [chosen.value, showsList.value] = [undefined, false]; });
const resumed = asking.value[0] ?? conversations.value.find(one => one.id === lastShown) ??
  conversations.value.find(one => one.state !== 'idle' && !draft.value.text);
if (resumed && !id.value) become('chat', resumed.id);
watch(route, ([view, shown]) => { if (view === 'chat') lastShown = shown; }, { immediate: true });
// The visual editor can set a conversation going.
watch(() => conversations.value.find(one => one.state !== 'idle')?.id, active => {
  if (active && !id.value && !draft.value.text) go('chat', active);
});

function choose(made: Setup): void {
  [chosen.value, defaultEngine.value, showsSetup.value] = [made, made.engine, false];
}

async function begin(args: object): Promise<void> {
  go('chat', (await call<Header>('chat send', { ...args, detach: true }, here)).id);
  await reloadList();
}

function send(message: Draft): Promise<void> {
  return begin({ ...setup.value, ...message, to: id.value });
}

async function sendChanges(folder: string): Promise<void> {
  const goesOn = header.value?.folder === folder;
  await begin({ ...id.value && !goesOn ? usual.value : setup.value, folder, changes: true, to: goesOn ? id.value : undefined });
}

async function toggleEditor(): Promise<void> {
  if ((await call<{ open: boolean }>('edit toggle', {}, here)).open) notify(t('editorOpen'));
}

async function discard(): Promise<void> {
  await call('chat discard');
  await reloadList();
}

function startAfresh(): void {
  showsList.value = false;
  go('chat');
}
</script>

<template>
  <div class="chat" :class="{ 'shows-list': showsList }">
    <header class="row">
      <UiButton
        class="history" :class="{ waiting: asking.some(one => one.id !== id) }" kind="quiet" icon="clock"
        :label="t('history')" :aria-expanded="showsList" @click="showsList = !showsList"
      />
      <h1 class="grow clipped">{{ header?.title ?? t('fresh') }}</h1>
      <UiButton kind="quiet" icon="pointer" :label="t('editor')" @click="toggleEditor" />
      <UiButton kind="quiet" icon="plus" :label="t('fresh')" @click="startAfresh" />
    </header>
    <aside :aria-label="t('history')">
      <UiError :error="listError" @retry="reloadList" />
      <ChatList v-if="list" :conversations="conversations" :current="id" @chosen="showsList = false" @deleted="reloadList" />
    </aside>
    <div class="talk">
      <ChatTimeline
        v-if="header && !error" :key="header.id" :header="header" :items="items" :engine="engineTitle"
        :again="text => send({ ...draft, text, images: [] })"
      />
      <div v-else class="blank">
        <UiError v-if="error || enginesError" :error="error ?? enginesError" />
        <UiEmpty v-else-if="!id && engines && !installed.length" icon="alert" :title="t('missing')" :text="t('missingText')">
          <pre v-for="engine in engines" :key="engine.name">{{ engine.install }}</pre>
          <p class="muted">{{ t('elsewhere') }}</p>
          <pre>deckhand config set chat_claude PATH</pre>
          <UiButton icon="refresh" @click="findEngines">{{ t('retry') }}</UiButton>
        </UiEmpty>
        <UiEmpty
          v-else-if="!id && engines && !list?.offered" icon="chat" :title="t('welcome')" :text="t('welcomeText', { engine: engineTitle })"
        />
      </div>
      <div class="foot stack">
        <ChatOffer
          v-if="list?.offered" :key="list.offered.site" :changes="list.offered" :folders="folders" :send="sendChanges" :discard="discard"
          :usual="conversations.find(one => one.sites?.includes(list?.offered?.site ?? ''))?.folder ?? setup.folder"
        />
        <ChatComposer
          v-if="!error && (header || installed.length)" v-model="draft" :summary="summary" :busy="!!header && header.state !== 'idle'"
          :send="send"
          :stop="() => call('chat stop', { id })" @setup="showsSetup = true"
        />
      </div>
    </div>
    <ChatSetup
      v-if="showsSetup" :setup="setup" :engines="engines ?? []" :folders="folders" :begun="!!id" @close="showsSetup = false"
      @chosen="choose"
    />
  </div>
</template>

<style scoped>
.chat { display: grid; grid-template: "list head" auto "list talk" minmax(0, 1fr) / 248px minmax(0, 1fr); height: 100%; }
header { grid-area: head; gap: var(--space-1); padding: var(--space-2) var(--space-4); border-bottom: 1px solid var(--color-border); }
h1 { font-size: var(--text-large); }
aside { grid-area: list; padding: var(--space-2); overflow: auto; border-right: 1px solid var(--color-border); }
.talk { display: grid; grid-area: talk; grid-template: minmax(0, 1fr) auto / minmax(0, 1fr); }
.blank { display: grid; align-content: safe center; padding: var(--space-3); overflow: auto; }
.foot { width: 100%; max-width: 800px; margin-inline: auto; padding: 0 var(--space-3) var(--space-3); }
.blank pre { width: 100%; }
.history { display: none; }
.history.waiting { color: var(--color-warning); outline: 1px solid; }

@media (width < 960px) {
  .chat { grid-template: "head" auto "talk" minmax(0, 1fr) / minmax(0, 1fr); }
  header { padding: var(--space-1) var(--space-2); }
  .history { display: inline-flex; }
  aside { grid-area: talk; border: 0; }
  .chat:not(.shows-list) aside, .shows-list .talk { display: none; }
}
</style>
