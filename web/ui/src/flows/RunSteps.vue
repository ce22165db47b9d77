<script setup lang="ts">
import UiIcon from '../base/UiIcon.vue';
import { duration } from '../base/words';
import type { Entry } from './model';
import StatusBadge from './StatusBadge.vue';

defineProps<{ entries: Entry[]; current?: string }>();

/** A step is named as in: step 2.1 (line 14, click button "Add"). */
function partsOf(step: string): { number: string; label: string } {
  const [, number = '', label = step] = /^step ([\d.]+) \(line [^,]+, (.*)\)$/s.exec(step) ?? [];
  return { number, label };
}
</script>

<template>
  <ol class="card list">
    <li v-for="(entry, at) in entries" :key="at">
      <span class="number muted small">{{ partsOf(entry.step).number }}</span>
      <div>
        <b>{{ partsOf(entry.step).label }}</b>
        <p v-if="entry.status === 'succeeded'" class="muted small clipped" :title="entry.message">{{ entry.message?.split('\n')[0] }}</p>
        <p v-else class="small lines" :class="{ 'bad toned': entry.status === 'failed' }">{{ entry.message }}</p>
      </div>
      <span
        v-if="entry.status === 'succeeded'" class="row muted small"
      >{{ duration(entry.ms) }}<UiIcon name="check" class="good toned" /></span>
      <StatusBadge v-else :status="entry.status" />
    </li>
    <li v-if="current" aria-current="step">
      <span class="number muted small">{{ partsOf(current).number }}</span>
      <b>{{ partsOf(current).label }}</b>
      <StatusBadge status="running" />
    </li>
  </ol>
</template>

<style scoped>
li { display: grid; grid-template-columns: auto minmax(0, 1fr) auto; align-items: baseline; gap: var(--space-2); }
b { font-weight: 600; }
.number { min-width: var(--space-4); }
</style>
