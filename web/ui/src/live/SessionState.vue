<script setup lang="ts">
import { computed } from 'vue';
import { words } from '../base/words';
import { heldWrites, runningIn, type Session } from './feed';
import { isSteered } from './steering';

const props = defineProps<{ session: Session }>();
const t = words({
  steering: ['You have control', '由你控制'],
  held: ['Needs an answer', '等待回答'],
  paused: ['Paused', '已暂停'],
  recording: ['Recording', '录制中'],
  working: ['Working', '工作中'],
  idle: ['Idle', '空闲'],
});
const tones = { steering: 'info', held: 'warn', paused: 'warn', recording: 'bad', working: 'good', idle: '' };
const state = computed(() => {
  const { session } = props;
  if (isSteered(session)) return 'steering';
  if (heldWrites.value.some(write => write.session === session.id)) return 'held';
  if (session.paused) return 'paused';
  if (session.recording) return 'recording';
  return runningIn(session) ? 'working' : 'idle';
});
</script>

<template>
  <span class="badge" :class="tones[state]">{{ t(state) }}</span>
</template>
