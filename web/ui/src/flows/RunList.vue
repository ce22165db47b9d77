<script setup lang="ts">
import { ref } from 'vue';
import { href } from '../base/route';
import { useRepeated } from '../base/timing';
import UiButton from '../base/UiButton.vue';
import UiEmpty from '../base/UiEmpty.vue';
import UiError from '../base/UiError.vue';
import { dateTime, words } from '../base/words';
import { call } from '../client/client';
import { useLoaded } from '../client/loading';
import type { Run } from './model';
import { going } from './running';
import StatusBadge from './StatusBadge.vue';

const t = words({
  none: ['No runs yet', '还没有运行记录'],
  noneText: ['Every run is kept here, whether you, an agent or a trigger began it.', '无论由你、智能体还是触发器发起，每次运行都会记录在这里。'],
  more: ['Show older runs', '显示更早的运行'],
});
const pageSize = 30;
const limit = ref(pageSize);
const { value: runs, error, reload } = useLoaded(async () => (await call<{ runs: Run[] }>('flow runs', { limit: limit.value })).runs);
useRepeated(3000, reload);
</script>

<template>
  <UiError :error="error" @retry="reload" />
  <ul v-if="runs?.length" class="card list">
    <li v-for="run in runs" :key="run.id" class="row">
      <div class="grow">
        <a :href="href('flows', 'runs', run.status === 'running' && going?.flow === run.flow ? 'now' : run.id)"><b>{{ run.flow }}</b></a>
        <p class="muted small clipped">{{ [dateTime(run.started), run.trigger, run.error?.message].filter(Boolean).join(' · ') }}</p>
      </div>
      <StatusBadge :status="run.status" />
    </li>
  </ul>
  <UiEmpty v-else-if="runs" icon="clock" :title="t('none')" :text="t('noneText')" />
  <UiButton v-if="runs?.length === limit" @click="limit += pageSize">{{ t('more') }}</UiButton>
</template>
