<script setup lang="ts">
import { computed } from 'vue';
import { worded } from '../base/messages';
import UiIcon from '../base/UiIcon.vue';
import { duration, words } from '../base/words';
import { type Entry, stepNamed } from './model';
import StatusBadge from './StatusBadge.vue';

/** `current` is the step at work. With `stopped`, the last entry is where the person stopped the run. */
const props = defineProps<{ entries: Entry[]; current?: string; stopped?: boolean }>();
const t = words({ inFlow: ['in {flow}', '位于 {flow}'] });

const steps = computed(() => {
  const all = [...props.entries], last = all.at(-1);
  if (props.stopped && last?.status === 'failed') all.splice(-1, 1, { ...last, status: 'stopped', message: undefined });
  if (props.current) all.push({ step: props.current, status: 'running', ms: 0 });
  return all.map(entry => ({ ...entry, ...stepNamed(entry.step), message: worded(entry.message ?? '') }));
});
</script>

<template>
  <ol class="card list">
    <li v-for="(step, at) in steps" :key="at" :aria-current="step.status === 'running' ? 'step' : undefined">
      <span class="number muted small">{{ step.number }}</span>
      <div>
        <b>{{ step.label }}</b> <span v-if="step.subflow" class="badge">{{ t('inFlow', { flow: step.subflow }) }}</span>
        <p v-if="step.status === 'succeeded'" class="muted small clipped" :title="step.message">{{ step.message.split('\n')[0] }}</p>
        <p v-else class="small lines" :class="{ 'bad toned': step.status === 'failed' }">{{ step.message }}</p>
        <p v-for="note in step.notes" :key="note" class="warn toned small lines">{{ worded(note) }}</p>
      </div>
      <span
        v-if="step.status === 'succeeded'" class="row muted small"
      >{{ duration(step.ms) }}<UiIcon name="check" class="good toned" /></span>
      <StatusBadge v-else :status="step.status" />
    </li>
  </ol>
</template>

<style scoped>
li { display: grid; grid-template-columns: auto minmax(0, 1fr) auto; align-items: baseline; gap: var(--space-2); }
b { font-weight: 600; }
.number { min-width: var(--space-4); }
</style>
