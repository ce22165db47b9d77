<script setup lang="ts">
import { computed, ref } from 'vue';
import { useAttempt } from '../client/loading';
import { legible } from '../base/legible';
import { href, route } from '../base/route';
import UiButton from '../base/UiButton.vue';
import UiEmpty from '../base/UiEmpty.vue';
import UiError from '../base/UiError.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import BrowserFrame from './BrowserFrame.vue';
import CallTimeline from './CallTimeline.vue';
import { type Session, sessions, titleOf } from './feed';
import HeldWrites from './HeldWrites.vue';
import HelpRequest from './HelpRequest.vue';
import HttpLogin from './HttpLogin.vue';
import PendingApprovals from './PendingApprovals.vue';
import SessionControls from './SessionControls.vue';
import SessionState from './SessionState.vue';
import { isSteered } from './steering';

const t = words({
  title: ['Live', '实时'],
  sessions: ['Sessions', '会话'],
  none: ['Nothing is open', '没有打开的页面'],
  noneText: [
    'When an agent opens a page, you see it here and can take over. Or open one yourself, as to sign in for your agents.',
    '智能体打开页面后，你可以在这里查看并接管。也可以自己打开页面，例如替智能体登录。',
  ],
  address: ['Address to open', '要打开的地址'],
  open: ['Open', '打开'],
});

const asking = computed(() => sessions.value?.filter(session => session.reason) ?? []);
const current = computed(() => {
  const all = sessions.value ?? [];
  return all.find(({ id }) => id === route.value[1]) ?? all.find(one => isSteered(one) && !one.reason) ?? asking.value[0] ?? all[0];
});
const steering = computed(() => !!current.value && isSteered(current.value));
const challenged = computed(() => current.value?.tabs.filter(tab => tab.challenged) ?? []);
const pageOf = ({ tabs }: Session) => tabs.filter(tab => tab.active).map(tab => legible(tab.title || tab.url))[0];

const address = ref('');
const { busy, error, attempt } = useAttempt();
</script>

<template>
  <div class="page live">
    <h1 class="unseen">{{ t('title') }}</h1>
    <div class="stack">
      <HelpRequest v-for="session in asking" :key="session.id" :session="session" :shown="session === current" />
      <HeldWrites />
      <PendingApprovals />
      <nav v-if="sessions && sessions.length > 1" class="row wrap" :aria-label="t('sessions')">
        <a
          v-for="session in sessions" :key="session.id" class="chip" :href="href('live', session.id)"
          :aria-current="session === current ? 'true' : undefined"
        >
          <span class="row"><b class="clipped">{{ titleOf(session) }}</b><SessionState :session="session" /></span>
          <span class="clipped small">{{ pageOf(session) }}</span>
        </a>
      </nav>
      <template v-if="current">
        <SessionControls :session="current" />
        <HttpLogin v-for="tab in steering ? challenged : []" :key="tab.index" :session="current" :tab="tab" />
        <BrowserFrame :key="current.id" :session="current" :interactive="steering" />
      </template>
      <div v-else-if="sessions" class="card">
        <UiEmpty icon="live" :title="t('none')" :text="t('noneText')">
          <form class="row" @submit.prevent="attempt(() => call('goto', { url: address }))">
            <input v-model="address" class="grow" :aria-label="t('address')" placeholder="shop.example" required>
            <UiButton kind="primary" submit :busy="busy">{{ t('open') }}</UiButton>
          </form>
        </UiEmpty>
      </div>
      <UiError :error="error" />
    </div>
    <CallTimeline :session="current" />
  </div>
</template>

<style scoped>
.live { max-width: 1800px; align-items: start; }
form { width: 100%; max-width: 320px; }
.chip {
  max-width: 260px; padding: var(--space-1) var(--space-3); border: 1px solid var(--color-border); border-radius: var(--radius-card);
  background: var(--color-surface); color: var(--color-muted); text-decoration: none;
}
.chip b { font-weight: 600; }
.chip[aria-current] { border-color: var(--color-accent); background: var(--color-accent-wash); color: var(--color-accent); }
@media (width >= 1100px) { .live { grid-template-columns: minmax(0, 1fr) 320px; } }
</style>
