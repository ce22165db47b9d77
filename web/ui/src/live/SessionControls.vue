<script setup lang="ts">
import { computed } from 'vue';
import { confirm } from '../base/confirm';
import UiButton from '../base/UiButton.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import { calls, type Session, titleOf } from './feed';

const props = defineProps<{ session: Session }>();
/** Whether the person's input goes to the page. */
const steering = defineModel<boolean>({ required: true });
const t = words({
  pause: ['Pause', '暂停'],
  resume: ['Resume', '继续'],
  takeOver: ['Take over', '接管'],
  handBack: ['Hand back', '交还'],
  closeSession: ['Close the session', '关闭会话'],
  closeTitle: ['Close {name}?', '关闭 {name}？'],
  closeText: ['Its logins are saved. Tabs in your own browser stay open, and any others close.', '登录状态会保存。你自己浏览器中的标签页保持打开，其他标签页将关闭。'],
  steering: ['You have control', '由你控制'],
  paused: ['Paused', '已暂停'],
  working: ['Working', '工作中'],
  idle: ['Idle', '空闲'],
  finishing: ['{command} is still finishing', '{command} 仍在进行'],
  headless: ['No window', '无窗口'],
  window: ['Own window', '独立窗口'],
  attached: ['Attached browser', '已连接的浏览器'],
  extension: ['Your browser', '你的浏览器'],
  logins: ['logins of {profile}', '使用 {profile} 的登录状态'],
});

const running = computed(() => calls.value.find(one => one.running && one.session === props.session.id && one.front !== 'ui'));
const state = computed(() => steering.value ? 'steering' : props.session.paused ? 'paused' : running.value ? 'working' : 'idle');
const tones = { steering: 'info', paused: 'warn', working: 'good', idle: '' };
const order = (verb: string) => call(`live ${verb}`, { id: props.session.id });

async function takeOver(): Promise<void> {
  if (!props.session.is_sites) await order('pause');
  steering.value = true;
}

async function handBack(): Promise<void> {
  steering.value = false;
  await order('resume');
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
        <span class="badge" :class="tones[state]" role="status">{{ t(state) }}</span>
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
