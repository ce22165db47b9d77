<script setup lang="ts">
import { computed } from 'vue';
import { confirm } from '../base/confirm';
import UiButton from '../base/UiButton.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import { runningIn, type Session, titleOf } from './feed';
import SessionState from './SessionState.vue';
import { isSteered, steer } from './steering';

const props = defineProps<{ session: Session }>();
const t = words({
  pause: ['Pause', '暂停'],
  resume: ['Resume', '继续'],
  takeOver: ['Take over', '接管'],
  handBack: ['Hand back', '交还'],
  closeSession: ['Close the session', '关闭会话'],
  closeTitle: ['Close {name}?', '关闭 {name}？'],
  closeText: ['Its logins are saved. Tabs in your own browser stay open, and any others close.', '登录状态会保存。你自己浏览器中的标签页保持打开，其他标签页将关闭。'],
  finishing: ['{command} is still finishing', '{command} 仍在进行'],
  headless: ['No window', '无窗口'],
  window: ['Own window', '独立窗口'],
  attached: ['Attached browser', '已连接的浏览器'],
  extension: ['Your browser', '你的浏览器'],
  logins: ['logins of {profile}', '使用 {profile} 的登录状态'],
});

const steering = computed(() => isSteered(props.session));
const running = computed(() => runningIn(props.session));
const order = (verb: string) => call(`live ${verb}`, { id: props.session.id });

async function takeOver(): Promise<void> {
  if (!props.session.is_sites) await order('pause');
  steer(props.session, true);
}

async function handBack(): Promise<void> {
  await order('resume').finally(() => { steer(props.session, false); });
}

async function close(): Promise<void> {
  if (
    await confirm({
      title: t('closeTitle', { name: titleOf(props.session) }), text: t('closeText'), action: t('closeSession'), danger: true,
    })
  ) {
    await order('close');
  }
}
</script>

<template>
  <div class="row wrap">
    <div class="about grow">
      <div class="row">
        <h2 class="clipped">{{ titleOf(session) }}</h2>
        <SessionState :session="session" role="status" />
      </div>
      <p class="muted small">
        {{ t(session.browser) }}<template v-if="session.profile"> · {{ t('logins', { profile: session.profile }) }}</template>
        <template v-if="session.paused && running && !session.reason"> · {{ t('finishing', { command: running.command }) }}</template>
      </p>
    </div>
    <div class="row">
      <template v-if="!steering && !session.is_sites">
        <UiButton
          :icon="session.paused ? 'play' : 'pause'" @click="order(session.paused ? 'resume' : 'pause')"
        >{{ t(session.paused ? 'resume' : 'pause') }}</UiButton>
      </template>
      <UiButton
        kind="primary" :icon="steering ? 'play' : 'pointer'" @click="steering ? handBack() : takeOver()"
      >{{ t(steering ? 'handBack' : 'takeOver') }}</UiButton>
      <UiButton kind="quiet" icon="close" :label="t('closeSession')" @click="close" />
    </div>
  </div>
</template>

<style scoped>
.about { flex-basis: 200px; }
</style>
