<script setup lang="ts">
import { confirm } from '../base/confirm';
import { go, href } from '../base/route';
import UiButton from '../base/UiButton.vue';
import { dateTime, words } from '../base/words';
import { call } from '../client/client';
import type { Header } from './model';

const props = defineProps<{ conversations: Header[]; current?: string }>();
const emit = defineEmits<{ chosen: []; deleted: [] }>();
const t = words({
  none: ['Your conversations will be listed here.', '你的对话会列在这里。'],
  working: ['At work', '进行中'],
  asking: ['Needs you', '等待批准'],
  deleteOne: ['Delete {title}', '删除 {title}'],
  sure: ['Delete this conversation?', '删除此对话？'],
});

async function remove({ id, title }: Header): Promise<void> {
  if (!await confirm({ title: t('sure'), text: title, action: t('delete'), danger: true })) return;
  if (id === props.current) go('chat');
  await call('chat delete', { id });
  emit('deleted');
}
</script>

<template>
  <ul v-if="conversations.length">
    <li v-for="one in conversations" :key="one.id" class="row" :class="{ current: one.id === current }">
      <a class="grow" :href="href('chat', one.id)" :aria-current="one.id === current ? 'page' : undefined" @click="emit('chosen')">
        <span class="clipped">{{ one.title }}</span>
        <span v-if="one.state === 'idle'" class="muted small">{{ dateTime(one.updated) }}</span>
        <span v-else class="badge" :class="one.state === 'asking' ? 'warn' : 'info'">{{ t(one.state) }}</span>
      </a>
      <UiButton kind="quiet" icon="trash" :label="t('deleteOne', { title: one.title })" @click="remove(one)" />
    </li>
  </ul>
  <p v-else class="muted small">{{ t('none') }}</p>
</template>

<style scoped>
li { gap: 0; border-radius: var(--radius-control); }
li:hover, li.current { background: var(--color-hover); }
a, p { padding: var(--space-2); }
a { color: inherit; text-decoration: none; }
li .button { color: var(--color-muted); }
</style>
