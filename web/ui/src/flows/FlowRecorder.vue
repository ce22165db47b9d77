<script setup lang="ts">
import { computed, ref } from 'vue';
import { confirm } from '../base/confirm';
import { callAndNotify } from '../base/notices';
import { become, href } from '../base/route';
import UiButton from '../base/UiButton.vue';
import UiError from '../base/UiError.vue';
import UiField from '../base/UiField.vue';
import UiIcon from '../base/UiIcon.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import { useAttempt } from '../client/loading';
import BrowserFrame from '../live/BrowserFrame.vue';
import { sessions } from '../live/feed';
import HeldWrites from '../live/HeldWrites.vue';
import PlaceField from '../live/PlaceField.vue';
import { enter, leave, place, placeOf, settingsFor } from '../live/places';

const t = words({
  title: ['Record a flow', '录制流程'],
  text: ['Do the job once. Your clicks and typing become steps, which you can then edit.', '把任务做一遍。你的点击和输入会变成步骤，之后可以编辑。'],
  address: ['Start at', '起始地址'],
  addressHint: ['Leave it empty to start at the page that is open.', '留空则从当前打开的页面开始。'],
  start: ['Start recording', '开始录制'],
  recording: ['Recording: {count} {count|step|steps}', '录制中：{count} 个步骤'],
  inBrowser: ['Do the job in the page, then come back here.', '请在页面中完成任务，然后回到这里。'],
  nameHint: ['Small letters, digits, - and _', '小写字母、数字、- 和 _'],
  stop: ['Stop and save', '停止并保存'],
  discard: ['Discard', '放弃'],
  saved: ['Saved {name}.', '已保存 {name}。'],
  discarded: ['Discarded the recording.', '已放弃这次录制。'],
  discardTitle: ['Discard the recording?', '放弃这次录制？'],
  variables: ['Values that may vary', '可变的值'],
  variablesHint: [
    'One a line, as in item=Kettle. What you typed as Kettle then becomes the variable item.',
    '每行一个，例如 item=Kettle：你输入的 Kettle 会变成变量 item。',
  ],
});

const session = computed(() => sessions.value?.find(one => one.recording));
const [address, name, variables] = [ref(''), ref(''), ref('')];
const { busy, error, attempt } = useAttempt();

async function start(): Promise<void> {
  await call('record start', { url: address.value }, { settings: await enter(place.value) });
}

async function stop(args: object, done: (flow: { name: string }) => string): Promise<{ name: string }> {
  const where = session.value ? placeOf(session.value) : '';
  const flow = await callAndNotify('record stop', args, done, { settings: settingsFor(where) });
  await leave(where);
  return flow;
}

async function save(): Promise<void> {
  const args = { name: name.value, var: variables.value.split('\n').filter(line => line.trim()) };
  become('flows', 'edit', (await stop(args, flow => t('saved', { name: flow.name }))).name);
}

async function discard(): Promise<void> {
  if (await confirm({ title: t('discardTitle'), action: t('discard'), danger: true })) await stop({ discard: true }, () => t('discarded'));
}
</script>

<template>
  <div class="page">
    <header class="row">
      <a class="button quiet bare" :href="href('flows')" :aria-label="t('back')"><UiIcon name="back" /></a>
      <h1 class="grow">{{ t('title') }}</h1>
    </header>
    <HeldWrites v-if="busy" />
    <div v-if="session" class="recording" :class="{ pictured: session.browser === 'headless' }">
      <BrowserFrame v-if="session.browser === 'headless'" :session="session" interactive />
      <form class="card stack" @submit.prevent="attempt(save)">
        <h2 class="row bad toned" role="status"><UiIcon name="record" />{{ t('recording', { count: session.gestures ?? 0 }) }}</h2>
        <p v-if="session.browser !== 'headless'" class="muted">{{ t('inBrowser') }}</p>
        <UiField :label="t('name')" :hint="t('nameHint')"><input v-model="name" placeholder="order"></UiField>
        <UiField :label="t('variables')" :hint="t('variablesHint')"><textarea v-model="variables" class="code" rows="2" /></UiField>
        <UiError :error="error" />
        <div class="row wrap">
          <UiButton kind="primary" icon="stop" submit :busy="busy">{{ t('stop') }}</UiButton>
          <UiButton @click="discard">{{ t('discard') }}</UiButton>
        </div>
      </form>
    </div>
    <form v-else class="card stack" @submit.prevent="attempt(start)">
      <p class="muted">{{ t('text') }}</p>
      <UiField :label="t('address')" :hint="t('addressHint')"><input v-model="address" placeholder="shop.example"></UiField>
      <PlaceField v-model="place" />
      <UiError :error="error" />
      <div><UiButton kind="primary" icon="record" submit :busy="busy">{{ t('start') }}</UiButton></div>
    </form>
  </div>
</template>

<style scoped>
.page { max-width: 1600px; }
form { max-width: 560px; }
.recording { display: grid; grid-template-columns: minmax(0, 1fr); align-items: start; gap: var(--space-4); }
@media (width >= 1100px) { .pictured { grid-template-columns: minmax(0, 1fr) 280px; } }
</style>
