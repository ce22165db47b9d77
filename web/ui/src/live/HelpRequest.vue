<script setup lang="ts">
import { ref } from 'vue';
import { legible } from '../base/legible';
import { href } from '../base/route';
import { useSettling } from '../base/timing';
import UiButton from '../base/UiButton.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import { type Session, titleOf } from './feed';

const props = defineProps<{ session: Session; shown: boolean }>();
const t = words({
  asks: ['{name} needs you', '{name} 需要你的帮助'],
  show: ['Show its page', '查看页面'],
  note: ['Note for the agent', '给智能体的留言'],
  done: ['Done, hand back', '完成并交还'],
  refuse: ['Refuse', '拒绝'],
});

const note = ref('');
const settling = useSettling(() => props.session.reason);
const answer = (refuse: boolean) => call('live resume', { id: props.session.id, note: note.value, refuse });
</script>

<template>
  <section class="card stack" role="alert">
    <h2>{{ t('asks', { name: titleOf(session) }) }}</h2>
    <p class="reason">{{ legible(session.reason ?? '') }}</p>
    <div class="row wrap">
      <a v-if="!shown" :href="href('live', session.id)">{{ t('show') }}</a>
      <input v-model="note" class="grow" :aria-label="t('note')" :placeholder="t('note')" maxlength="2000">
      <UiButton :disabled="settling" @click="answer(true)">{{ t('refuse') }}</UiButton>
      <UiButton kind="primary" :disabled="settling" @click="answer(false)">{{ t('done') }}</UiButton>
    </div>
  </section>
</template>

<style scoped>
section { padding: var(--space-3); border-color: var(--color-accent); }
.reason { white-space: pre-wrap; overflow-wrap: anywhere; }
</style>
