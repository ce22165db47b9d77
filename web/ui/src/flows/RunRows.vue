<script setup lang="ts">
// How the rows of a file stand. Those that need a look come first, since there may be thousands.
import { computed, ref } from 'vue';
import { legible } from '../base/legible';
import { worded } from '../base/messages';
import { href } from '../base/route';
import UiButton from '../base/UiButton.vue';
import { words } from '../base/words';
import type { Row } from './model';
import StatusBadge from './StatusBadge.vue';

const props = defineProps<{ rows: Row[]; total: number }>();
const t = words({
  title: ['Rows', '数据行'],
  done: ['{done} of {total} {total|row|rows} succeeded', '{total} 行中有 {done} 行成功'],
  failed: ['{failed} did not', '{failed} 行未成功'],
  row: ['Row {row}', '第 {row} 行'],
  more: ['Show more rows', '显示更多行'],
});
const pageSize = 50;
const limit = ref(pageSize);
const succeeded = computed(() => props.rows.filter(row => row.status === 'succeeded'));
const others = computed(() => props.rows.filter(row => row.status !== 'succeeded'));
const failed = computed(() => others.value.filter(row => row.status !== 'running').length);
const shown = computed(() => [...others.value, ...succeeded.value].slice(0, limit.value));
</script>

<template>
  <section class="stack" :aria-label="t('title')">
    <p role="status">
      <b>{{ t('done', { done: succeeded.length, total }) }}</b><span v-if="failed" class="bad toned"> · {{ t('failed', { failed }) }}</span>
    </p>
    <progress :value="succeeded.length + failed" :max="total" :aria-label="t('title')" />
    <ol v-if="rows.length" class="card list">
      <li v-for="{ row, status, error, outputs, run } in shown" :key="row" class="row">
        <div class="grow">
          <a v-if="run" :href="href('flows', 'runs', run)"><b>{{ t('row', { row }) }}</b></a>
          <b v-else>{{ t('row', { row }) }}</b>
          <p v-if="error" class="bad toned small">{{ worded(error) }}</p>
          <p v-if="outputs" class="muted code clipped">{{ legible(JSON.stringify(outputs)) }}</p>
        </div>
        <StatusBadge :status="status" />
      </li>
    </ol>
    <UiButton v-if="rows.length > limit" repeats @click="limit += pageSize">{{ t('more') }}</UiButton>
  </section>
</template>
