<script setup lang="ts">
import { computed, defineAsyncComponent } from 'vue';
import { route } from '../base/route';
import UiTabs from '../base/UiTabs.vue';
import { words } from '../base/words';
import FlowList from './FlowList.vue';
import FlowRecorder from './FlowRecorder.vue';
import RunList from './RunList.vue';
import { going } from './running';
import RunNow from './RunNow.vue';
import RunRecord from './RunRecord.vue';
import TriggerList from './TriggerList.vue';

// It brings the graph and the YAML libraries, which are larger than all the rest.
const FlowBuilder = defineAsyncComponent(() => import('../builder/FlowBuilder.vue'));

const t = words({
  title: ['Flows', '流程'], saved: ['Saved', '已保存'], runs: ['Runs', '运行记录'], triggers: ['Triggers', '触发器'],
  history: ['Runs of the trigger {name}', '触发器 {name} 的运行记录'],
});
const part = computed(() => route.value[1] ?? 'saved');
const item = computed(() => route.value[2]);
</script>

<template>
  <FlowBuilder v-if="part === 'edit'" :key="item" :name="item" :line="Number(route[3] ?? 0)" />
  <FlowRecorder v-else-if="part === 'record'" />
  <RunNow v-else-if="part === 'runs' && item === 'now' && going" />
  <RunRecord v-else-if="part === 'runs' && item && item !== 'now'" :id="item" :key="`run ${item}`" />
  <div v-else class="page">
    <h1>{{ t('title') }}</h1>
    <UiTabs view="flows" :label="t('title')" :current="part" :parts="{ saved: t('saved'), runs: t('runs'), triggers: t('triggers') }" />
    <RunList v-if="part === 'runs'" />
    <template v-else-if="part === 'triggers' && item">
      <h2>{{ t('history', { name: item }) }}</h2>
      <RunList :trigger="item" />
    </template>
    <TriggerList v-else-if="part === 'triggers'" />
    <FlowList v-else />
  </div>
</template>
