<script setup lang="ts">
import { computed } from 'vue';
import UiButton from '../base/UiButton.vue';
import { words } from '../base/words';
import BrowserFrame from '../live/BrowserFrame.vue';
import { sessionNamed } from '../live/feed';
import { thisTab } from '../live/places';
import { going } from './running';
import RunSteps from './RunSteps.vue';
import StatusBadge from './StatusBadge.vue';

const t = words({ stop: ['Stop', '停止'], progress: ['Progress', '进度'] });
const session = computed(() => going.value && going.value.place !== thisTab ? sessionNamed(going.value.place) : undefined);
</script>

<template>
  <div v-if="going" class="page">
    <header class="row">
      <h1 class="clipped">{{ going.flow }}</h1>
      <StatusBadge status="running" />
      <span class="grow" />
      <UiButton icon="stop" @click="going.stop()">{{ t('stop') }}</UiButton>
    </header>
    <progress :value="going.done" :max="going.total" :aria-label="t('progress')" />
    <div class="beside">
      <RunSteps :entries="going.entries" :current="going.step" />
      <BrowserFrame v-if="session" :session="session" />
    </div>
  </div>
</template>
