<script setup lang="ts">
import { computed } from 'vue';
import { useSettling } from '../base/timing';
import UiButton from '../base/UiButton.vue';
import UiIcon from '../base/UiIcon.vue';
import { clockTime, words } from '../base/words';
import { call } from '../client/client';
import { type HeldWrite, heldWrites, sessions, titleOf } from './feed';

/** With `session`, only those of the session with that id. */
const props = defineProps<{ session?: string }>();
const t = words({
  request: ['{who} wants to send this to {site}', '{who} 想向 {site} 发送以下内容'],
  socket: ['{who} wants to open a WebSocket to {site}', '{who} 想与 {site} 建立 WebSocket 连接'],
  visit: ['{who} wants to visit {site}', '{who} 想访问 {site}'],
  script: ['{who} wants to run a script on {site}', '{who} 想在 {site} 上运行脚本'],
  command: ['{who} wants to run a command that writes to {site}', '{who} 想运行会写入 {site} 的命令'],
  anAgent: ['An agent', '智能体'],
  control: ['From {control}', '来自 {control}'],
  fields: ['What would be sent', '将要发送的内容'],
  omitted: ['Not shown: {omitted}', '未显示：{omitted}'],
  waits: ['Nothing has been sent. With no answer by {time}, it is refused.', '尚未发送任何内容。{time} 前未回答则视为拒绝。'],
  visitLasts: ['A yes lasts for the session, and allows no writes.', '允许后在本次会话内有效，但不包括写入。'],
  socketLasts: ['A yes lasts for the session, and covers whatever is sent over the connection.', '允许后在本次会话内有效，并涵盖通过该连接发送的所有内容。'],
  no: ['Refuse', '拒绝'],
  yes: ['Allow once', '允许一次'],
  lasting: ['Allow', '允许'],
  kind: ['Allow this kind', '允许此类请求'],
  kindHint: ['Also later ones with this method and path, until the session ends', '在会话结束前，同时允许方法和路径相同的请求'],
  site: ['Allow all on this site', '允许此网站的全部写入'],
  siteHint: ['Every write to {site}, until the session ends', '在会话结束前，允许对 {site} 的所有写入'],
});

const shown = computed(() => heldWrites.value.filter(write => !props.session || write.session === props.session));
const settling = useSettling(() => shown.value.map(({ id }) => id).join());

function titleFor({ kind, site, session: id }: HeldWrite): string {
  const session = sessions.value?.find(one => one.id === id);
  return t(kind, { site, who: session ? titleOf(session) : t('anAgent') });
}

const lasts = ({ kind }: HeldWrite) => kind === 'visit' || kind === 'socket' ? t(`${kind}Lasts`) : '';
const widerAnswers = ({ answers }: HeldWrite) => (['site', 'kind'] as const).filter(one => answers.includes(one));
const reply = ({ id }: HeldWrite, answer: HeldWrite['answers'][number]) => call('live answer', { id, answer });
</script>

<template>
  <article v-for="write in shown" :key="write.id" class="held card stack warn" role="alert">
    <h2 class="row"><UiIcon name="shield" class="toned" />{{ titleFor(write) }}</h2>
    <div class="stack tight">
      <p class="code"><b>{{ write.method }}</b> {{ write.host }}{{ write.path }}</p>
      <p v-if="write.control" class="muted">{{ t('control', { control: write.control }) }}</p>
      <div v-if="write.fields?.length" class="fields code" tabindex="0" role="region" :aria-label="t('fields')">
        <dl>
          <div v-for="({ name, value }, at) in write.fields" :key="at">
            <dt class="muted">{{ name }}</dt>
            <dd class="lines">{{ value }}</dd>
          </div>
        </dl>
      </div>
      <p v-if="write.omitted" class="toned">{{ t('omitted', { omitted: write.omitted }) }}</p>
      <p class="muted small">{{ t('waits', { time: clockTime(write.expires) }) }} {{ lasts(write) }}</p>
    </div>
    <div class="row wrap end">
      <UiButton :disabled="settling" @click="reply(write, 'no')">{{ t('no') }}</UiButton>
      <UiButton
        v-for="answer in widerAnswers(write)" :key="answer" :disabled="settling" :title="t(`${answer}Hint`, { site: write.site })"
        @click="reply(write, answer)"
      >{{ t(answer) }}</UiButton>
      <UiButton kind="primary" :disabled="settling" @click="reply(write, 'yes')">{{ t(lasts(write) ? 'lasting' : 'yes') }}</UiButton>
    </div>
  </article>
</template>

<style scoped>
.held { border-color: var(--color-warning); }
h2 { font-size: var(--text-body); }
.fields { max-height: 40dvh; overflow: auto; border: 1px solid var(--color-border); border-radius: var(--radius-control); }
dl > div {
  display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 3fr); gap: var(--space-2); padding: var(--space-1) var(--space-2);
}
dl > div + div { border-top: 1px solid var(--color-border); }
</style>
