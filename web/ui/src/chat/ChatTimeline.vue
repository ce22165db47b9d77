<script setup lang="ts">
import { computed, onBeforeUnmount, onMounted, useTemplateRef } from 'vue';
import { messageOf } from '../base/failures';
import UiButton from '../base/UiButton.vue';
import UiIcon from '../base/UiIcon.vue';
import { words } from '../base/words';
import ChatChanges from './ChatChanges.vue';
import ChatImage from './ChatImage.vue';
import ChatTool from './ChatTool.vue';
import { type Header, type Item, tones } from './model';

const props = defineProps<{ header: Header; items: Item[]; engine: string; again: (text: string) => Promise<void> }>();
const t = words({
  timeline: ['Conversation', '对话内容'],
  you: ['You:', '你：'],
  working: ['{engine} is working…', '{engine} 正在处理…'],
  stopped: ['Stopped.', '已停止。'],
  signedOut: [
    '{engine} is signed out, or its key was refused. Run this in a terminal, then send the message again:',
    '{engine} 未登录，或其密钥被拒绝。请在终端运行以下命令，然后重新发送消息：',
  ],
  usage: ['{input} tokens in, {output} out', '输入 {input} 词元，输出 {output}'],
  noTab: ['The tab could not be read.', '无法读取当前标签页。'],
  again: ['Send again', '重新发送'],
  selection: ['with the selected text', '含选中的文本'],
});

/** The last message, if it was text alone and failed before the agent did anything. */
const unanswered = computed(() => {
  const [asked, failure] = props.items.filter(item => item.severity !== 'warning' || item.tool).slice(-2);
  return failure?.kind === 'notice' && failure.severity === 'error' && asked?.kind === 'person' && !asked.images && !asked.changes
    ? asked.text
    : undefined;
});

/** The text between fences is at the odd places. All of it stays text. */
const passages = (text = '') => text.split(/^```.*\n?/m).map(passage => passage.replace(/^\n+|\s+$/g, ''));

// It follows the end for as long as the person has not scrolled up.
const scroller = useTemplateRef<HTMLElement>('scroller');
let sticks = true, lastTop = 0;
function scrolled(): void {
  const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = scroller.value ?? {};
  sticks = scrollHeight - scrollTop - clientHeight < 24 || sticks && scrollTop >= lastTop;
  lastTop = scrollTop;
}
const sizes = new ResizeObserver(() => { if (sticks) scroller.value?.scrollTo(0, scroller.value.scrollHeight); });
onMounted(() => {
  for (const box of [scroller.value, scroller.value?.firstElementChild]) if (box) sizes.observe(box);
});
onBeforeUnmount(() => { sizes.disconnect(); });
</script>

<template>
  <div
    ref="scroller" class="timeline" role="log" tabindex="0" :aria-label="t('timeline')" :aria-busy="header.state === 'working'"
    @scroll="scrolled"
  >
    <div class="entries stack">
      <div v-for="item in items" :key="item.id" class="stack tight" :class="item.kind">
        <ChatTool v-if="item.tool" :conversation="header.id" :item="item" :tool="item.tool" />
        <template v-else-if="item.kind === 'person'">
          <span class="unseen">{{ t('you') }}</span>
          <p v-if="item.text" class="lines">{{ item.text }}</p>
          <ChatChanges v-if="item.changes" :changes="item.changes" />
          <p v-if="item.tab" class="row muted small" :title="item.tab.url">
            <UiIcon
              name="live"
            /><span class="clipped">{{ item.tab.title || item.tab.url }}{{ item.tab.selection ? `, ${t('selection')}` : '' }}</span>
          </p>
          <p v-if="item.no_tab" class="row muted small" :title="item.no_tab"><UiIcon name="alert" />{{ t('noTab') }}</p>
        </template>
        <template v-else-if="item.kind === 'agent'">
          <component
            :is="i % 2 ? 'pre' : 'p'" v-for="(passage, i) in passages(item.text)" v-show="passage" :key="i" class="lines"
          >{{ passage }}</component>
        </template>
        <p v-else-if="item.code === 'CANCELLED'" class="muted small">{{ t('stopped') }}</p>
        <div v-else class="banner" :class="tones[item.severity ?? 'info']">
          <UiIcon name="alert" />
          <div v-if="item.code === 'AUTH_REQUIRED'" class="grow stack tight">
            <p>{{ t('signedOut', { engine }) }}</p>
            <pre>{{ item.text?.split('`')[1] }}</pre>
          </div>
          <p v-else class="grow lines">{{ messageOf({ code: item.code, message: item.text }) }}</p>
        </div>
        <div v-if="item.images" class="row wrap">
          <ChatImage v-for="(name, i) in item.images" :key="i" :conversation="header.id" :name="name" />
        </div>
      </div>
      <div v-if="unanswered" class="row end"><UiButton icon="refresh" @click="again(unanswered)">{{ t('again') }}</UiButton></div>
      <p v-if="header.state === 'working'" class="muted small">{{ t('working', { engine }) }}</p>
      <p v-else-if="header.state === 'idle' && header.usage.input" class="muted small">
        {{ header.model_used }} ·
        {{ t('usage', { input: header.usage.input.toLocaleString(), output: header.usage.output.toLocaleString() }) }}
        {{ header.usage.dollars ? `· $${header.usage.dollars.toFixed(3)}` : '' }}
      </p>
    </div>
  </div>
</template>

<style scoped>
.timeline { position: relative; overflow: auto; outline-offset: -2px; }
.entries { gap: var(--space-2); max-width: 800px; margin-inline: auto; padding: var(--space-4) var(--space-3); }
.person {
  justify-self: end; max-width: 88%; margin-block: var(--space-1); padding: var(--space-2) var(--space-3);
  border-radius: var(--radius-card); background: var(--color-accent-wash);
}
.agent { margin-block: var(--space-1); }
</style>
