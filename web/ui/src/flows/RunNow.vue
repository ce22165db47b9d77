<script setup lang="ts">
import { computed } from 'vue';
import UiButton from '../base/UiButton.vue';
import { words } from '../base/words';
import BrowserFrame from '../live/BrowserFrame.vue';
import HeldWrites from '../live/HeldWrites.vue';
import HelpRequest from '../live/HelpRequest.vue';
import { sessionAt, thisTab } from '../live/places';
import { going } from './running';
import RunRows from './RunRows.vue';
import RunSteps from './RunSteps.vue';
import StatusBadge from './StatusBadge.vue';

const t = words({ stop: ['Stop', '停止'], progress: ['Progress', '进度'] });
const session = computed(() => going.value && sessionAt(going.value.place));
</script>

<template>
  <div v-if="going" class="page">
    <header class="row">
      <h1 class="clipped">{{ going.flow }}</h1>
      <StatusBadge status="running" />
      <span class="grow" />
      <UiButton icon="stop" @click="going.stop()">{{ t('stop') }}</UiButton>
    </header>
    <HelpRequest v-if="session?.reason" :session="session" shown />
    <HeldWrites :session="session?.id" />
    <progress v-if="!going.rows" :value="going.done" :max="going.total" :aria-label="t('progress')" />
    <div class="beside">
      <RunRows v-if="going.rows" :rows="going.rows" :total="going.total" />
      <RunSteps v-else :entries="going.entries" :current="going.step" />
      <BrowserFrame v-if="session && going.place !== thisTab" :session="session" :interactive="!!session.reason" />
    </div>
  </div>
</template>
