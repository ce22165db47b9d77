<script setup lang="ts">
import { bytesOf, download } from '../base/files';
import UiButton from '../base/UiButton.vue';
import UiError from '../base/UiError.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import { useLoaded } from '../client/loading';
import type { Row, Run } from './model';
import RunRows from './RunRows.vue';

const props = defineProps<{ run: Run }>();
const t = words({ results: ['Download the results', '下载结果'] });

const { value: batch, error } = useLoaded(async () => {
  const { id, status } = props.run;
  const { rows, total } = await call<{ rows: Row[]; total: number }>('flow rows', { run: id });
  // A row counts as unknown from its first write until it ends.
  const isAtWork = (row: Row) => status === 'running' && row.status === 'unknown' && !row.run;
  return { total, rows: rows.map((row): Row => isAtWork(row) ? { row: row.row, status: 'running' } : row) };
});

async function save(): Promise<void> {
  const { name, content } = await call<{ name: string; content: string }>('flow results', { run: props.run.id });
  download(name, bytesOf(content));
}
</script>

<template>
  <UiError :error="error" />
  <div v-if="run.batch?.output"><UiButton icon="download" @click="save">{{ t('results') }}</UiButton></div>
  <RunRows v-if="batch" :rows="batch.rows" :total="batch.total || batch.rows.length" />
</template>
