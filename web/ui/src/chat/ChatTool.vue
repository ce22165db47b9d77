<script setup lang="ts">
import { computed, useTemplateRef } from 'vue';
import { legible } from '../base/legible';
import { useSettling } from '../base/timing';
import UiButton from '../base/UiButton.vue';
import UiIcon from '../base/UiIcon.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import { type Item, lastPart, tones, type Tool } from './model';

const props = defineProps<{ conversation: string; item: Item; tool: Tool }>();
const t = words({
  plan: ['Plan', '计划'], write: ['Write', '写入'], run: ['Run', '执行'], search: ['Search', '查找'],
  running: ['Running', '运行中'], asking: ['Asks', '待批准'], done: ['Done', '完成'], failed: ['Failed', '失败'], denied: ['Denied', '已拒绝'],
  stopped: ['Cut off', '已中断'],
  approve: ['Approve', '批准'], always: ['Always', '始终批准'], deny: ['Deny', '拒绝'],
  alwaysHint: ['Ask no more about {name} in this conversation', '本次对话中不再询问 {name}'],
  question: ['May the agent use {name}?', '允许智能体使用 {name} 吗？'],
  held: ['held write', '待批准的写入'],
  heldQuestion: ['May this be sent? Nothing has left yet.', '允许发送吗？目前尚未发送任何内容。'],
  heldAlwaysHint: ['Also allow later requests of this kind', '同时允许以后的此类请求'],
  unknown: ['The turn ended before this call had a result, so it may have run in part.', '本轮在该调用返回结果前结束，它可能已部分执行。'],
});
const icons = { plan: 'flow', edit: 'edit', write: 'code', run: 'play', search: 'search' } as const;
const asks = computed(() => props.tool.status === 'asking');
const isHeld = computed(() => props.tool.ours && props.tool.name === 'held write');
const name = computed(() => isHeld.value ? t('held') : props.tool.name.replace(/^browser_/, ''));
const isFile = computed(() => !props.tool.ours && (['edit', 'write'].includes(props.tool.class) || props.tool.name === 'Read'));
const brief = computed(() => isFile.value ? props.tool.summary?.split(', ').map(lastPart).join(', ') : props.tool.summary);
const diff = computed(() => props.tool.diff ? legible(props.tool.diff.trimEnd()).split('\n') : undefined);
const settling = useSettling(() => asks.value);
const heading = useTemplateRef<HTMLElement>('heading');

function answer(command: 'chat approve' | 'chat deny', more: object = {}): Promise<unknown> {
  heading.value?.focus({ preventScroll: true }); // the buttons go, and Tab should lead on from here
  return call(command, { id: props.conversation, item: props.item.id, detach: true, ...more });
}
</script>

<template>
  <details :class="[tones[item.severity ?? 'info'], { asks }]" :open="asks || tool.class === 'plan'">
    <summary ref="heading" class="row small">
      <UiIcon :name="icons[tool.class]" />
      <span class="word">{{ t(tool.class) }}</span>
      <span
        class="grow clipped code muted"
      >{{ isFile || tool.class === 'plan' ? '' : name }} {{ legible(brief ?? '') }}</span>
      <span
        v-if="diff" class="word code"
      ><span class="good toned">+{{ tool.added ?? 0 }}</span> <span class="bad toned">−{{ tool.removed ?? 0 }}</span></span>
      <span v-if="tool.class !== 'plan' || tool.status !== 'done'" class="word toned">{{ t(tool.status) }}</span>
    </summary>
    <div class="body stack tight">
      <p v-if="asks">{{ t(isHeld ? 'heldQuestion' : 'question', { name: tool.name }) }}</p>
      <code v-if="isFile" class="muted">{{ legible(tool.summary ?? '') }}</code>
      <p v-if="tool.reason" class="muted small lines">{{ tool.reason }}</p>
      <p v-if="tool.status === 'stopped'" class="muted small">{{ t('unknown') }}</p>
      <pre v-if="diff" tabindex="0"><span
        v-for="(line, i) in diff" :key="i" class="line"
        :class="{ 'good marked': line[0] === '+', 'bad marked': line[0] === '-', muted: line[0] === '@' }"
      >{{ line }}</span></pre>
      <pre v-if="tool.detail" tabindex="0">{{ legible(tool.detail.trimEnd()) }}</pre>
      <pre v-if="tool.output && tool.class !== 'plan'" tabindex="0">{{ tool.output }}</pre>
      <div v-if="asks" class="answers row wrap end">
        <UiButton :disabled="settling" @click="answer('chat deny')">{{ t('deny') }}</UiButton>
        <UiButton
          v-if="tool.ours" :disabled="settling" :title="t(isHeld ? 'heldAlwaysHint' : 'alwaysHint', { name: tool.name })"
          @click="answer('chat approve', { always: true })"
        >{{ t('always') }}</UiButton>
        <UiButton kind="primary" :disabled="settling" @click="answer('chat approve')">{{ t('approve') }}</UiButton>
      </div>
    </div>
  </details>
</template>

<style scoped>
details { border: 1px solid var(--color-border); border-radius: var(--radius-control); background: var(--color-surface); }
details.asks { border-color: var(--tone); }
summary { min-height: var(--control-height); padding-inline: var(--space-2); list-style: none; }
summary .code { font-weight: 400; }
.word { flex: none; }
.body { padding: 0 var(--space-2) var(--space-2); }
pre { max-height: 240px; overflow: auto; }
.line { display: block; }
.marked { background: color-mix(in srgb, var(--tone) 18%, transparent); }
.answers { margin-top: var(--space-1); }
</style>
