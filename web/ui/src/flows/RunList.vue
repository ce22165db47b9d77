<script setup lang="ts">
import { ref } from 'vue';
import { worded } from '../base/messages';
import { href } from '../base/route';
import { useRepeated } from '../base/timing';
import UiButton from '../base/UiButton.vue';
import UiEmpty from '../base/UiEmpty.vue';
import UiError from '../base/UiError.vue';
import { dateTime, words } from '../base/words';
import { call } from '../client/client';
import { useLoaded } from '../client/loading';
import { type Run, statusOf } from './model';
import { going } from './running';
import StatusBadge from './StatusBadge.vue';

/** With `trigger`, only the runs that it began. */
const props = defineProps<{ trigger?: string }>();
const t = words({
  none: ['No runs yet', '还没有运行记录'],
  noneText: ['Every run is kept here, whether you, an agent or a trigger began it.', '无论由你、智能体还是触发器发起，每次运行都会记录在这里。'],
  row: ['row {row}', '第 {row} 行'],
  more: ['Show older runs', '显示更早的运行'],
});
const pageSize = 30;
const limit = ref(pageSize);
const { value: runs, error, reload } = useLoaded(async () =>
  (await call<{ runs: Run[] }>('flow runs', { limit: limit.value, trigger: props.trigger })).runs);
useRepeated(3000, reload);

function describe(run: Run): string {
  const cause = statusOf(run) === 'failed' && worded(run.error?.message.split('\n')[0] ?? '');
  const outputs = run.outputs !== undefined && JSON.stringify(run.outputs);
  return [dateTime(run.started), run.trigger, run.row && t('row', { row: run.row }), cause, outputs].filter(Boolean).join(' · ');
}
</script>

<template>
  <UiError :error="error" @retry="reload" />
  <ul v-if="runs?.length" class="card list">
    <li v-for="run in runs" :key="run.id" class="row">
      <div class="grow">
        <a :href="href('flows', 'runs', run.status === 'running' && going?.flow === run.flow ? 'now' : run.id)"><b>{{ run.flow }}</b></a>
        <p class="muted small clipped">{{ describe(run) }}</p>
      </div>
      <StatusBadge :status="statusOf(run)" />
    </li>
  </ul>
  <UiEmpty v-else-if="runs" icon="clock" :title="t('none')" :text="t('noneText')" />
  <UiButton v-if="runs?.length === limit" @click="limit += pageSize">{{ t('more') }}</UiButton>
</template>
