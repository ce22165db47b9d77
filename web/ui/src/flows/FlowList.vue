<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue';
import { confirm } from '../base/confirm';
import { messageOf } from '../base/failures';
import { offers, worded } from '../base/messages';
import { href } from '../base/route';
import { useRepeated } from '../base/timing';
import UiButton from '../base/UiButton.vue';
import UiEmpty from '../base/UiEmpty.vue';
import UiError from '../base/UiError.vue';
import UiIcon from '../base/UiIcon.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import { useLoaded } from '../client/loading';
import ExportDialog from './ExportDialog.vue';
import ImportDialog from './ImportDialog.vue';
import type { FlowSummary } from './model';
import PublishDialog from './PublishDialog.vue';
import RunDialog from './RunDialog.vue';

const t = words({
  record: ['Record', '录制'],
  build: ['New', '新建'],
  import: ['Import', '导入'],
  find: ['Find a flow', '查找流程'],
  none: ['No flows yet', '还没有流程'],
  noneText: [
    'A flow does a job again without a model. Record yourself doing it once, build it step by step, or let an agent save what it did.',
    '流程无需模型即可重复完成一项任务。你可以录制一遍操作、逐步搭建，或让智能体保存它做过的事。',
  ],
  steps: ['{count} {count|step|steps}', '{count} 个步骤'],
  published: ['Published', '已发布'],
  changed: ['Changed since published', '发布后已修改'],
  run: ['Run', '运行'],
  runIt: ['Run {name}', '运行 {name}'],
  publish: ['Publish', '发布'],
  publishIt: ['Publish {name}', '发布 {name}'],
  export: ['Export {name}', '导出 {name}'],
  deleteIt: ['Delete {name}', '删除 {name}'],
  withdraw: ['Withdraw', '撤回'],
  withdrawIt: ['Withdraw {name}', '撤回 {name}'],
  noMatch: ['No flow matches “{query}”', '没有匹配“{query}”的流程'],
  inUse: ['Such triggers and tools are removed with it, and such flows can no longer run.', '这些触发器和工具会被一并移除，这些流程将无法运行。'],
  deleteAnyway: ['Delete all the same', '仍然删除'],
  forGood: ['Its file is removed for good.', '其文件将被永久删除。'],
});
const searchFrom = 8;

const { value: flows, error, reload } = useLoaded(async () => (await call<{ flows: FlowSummary[] }>('flow list')).flows);
useRepeated(5000, reload);
const query = ref('');
const shown = computed(
  () => flows.value?.filter(flow => `${flow.name} ${flow.description ?? ''}`.toLowerCase().includes(query.value.toLowerCase())) ?? [],
);
const importing = ref(false);
const dialog = shallowRef<{ kind: 'run' | 'publish' | 'export'; flow: FlowSummary }>();

async function closed(): Promise<void> {
  [dialog.value, importing.value] = [undefined, false];
  await reload();
}

async function withdraw({ name }: FlowSummary): Promise<void> {
  await call('flow unpublish', { name }).finally(reload);
}

async function remove({ name }: FlowSummary): Promise<void> {
  const question = { title: t('deleteIt', { name }), action: t('delete'), danger: true };
  if (!await confirm({ ...question, text: t('forGood') })) return;
  try {
    await call('flow delete', { name });
  } catch (thrown) {
    if (!offers(thrown, 'force')) throw thrown;
    const force = await confirm({ ...question, text: `${messageOf(thrown)}\n\n${t('inUse')}`, action: t('deleteAnyway') });
    if (force) await call('flow delete', { name, force });
  }
  await reload();
}
</script>

<template>
  <div class="row wrap">
    <a class="button primary" :href="href('flows', 'record')"><UiIcon name="record" />{{ t('record') }}</a>
    <a class="button" :href="href('flows', 'edit')"><UiIcon name="plus" />{{ t('build') }}</a>
    <UiButton icon="upload" @click="importing = true">{{ t('import') }}</UiButton>
    <input
      v-if="query || flows && flows.length >= searchFrom" v-model="query" class="grow find" type="search" :aria-label="t('find')"
      :placeholder="t('find')"
    >
  </div>
  <UiError :error="error" @retry="reload" />
  <ul v-if="shown.length" class="card list">
    <li v-for="flow in shown" :key="flow.name" class="item">
      <div>
        <div class="row wrap">
          <a :href="href('flows', 'edit', flow.name)"><b>{{ flow.name }}</b></a>
          <span
            v-if="flow.published" class="badge" :class="flow.changed ? 'warn' : 'good'"
          >{{ t(flow.changed ? 'changed' : 'published') }}</span>
        </div>
        <p v-if="flow.error" class="bad toned small">{{ worded(flow.error) }}</p>
        <p
          v-else class="muted small"
        >{{ [flow.description, t('steps', { count: flow.steps ?? 0 }), flow.variables?.join(', ')].filter(Boolean).join(' · ') }}</p>
      </div>
      <div class="row wrap">
        <UiButton
          icon="play" :disabled="!!flow.error" :aria-label="t('runIt', { name: flow.name })" @click="dialog = { kind: 'run', flow }"
        >{{ t('run') }}</UiButton>
        <UiButton
          :disabled="!!flow.error" :aria-label="t('publishIt', { name: flow.name })" @click="dialog = { kind: 'publish', flow }"
        >{{ t('publish') }}</UiButton>
        <UiButton
          v-if="flow.published" :aria-label="t('withdrawIt', { name: flow.name })" @click="withdraw(flow)"
        >{{ t('withdraw') }}</UiButton>
        <UiButton kind="quiet" icon="download" :label="t('export', { name: flow.name })" @click="dialog = { kind: 'export', flow }" />
        <UiButton kind="quiet" icon="trash" :label="t('deleteIt', { name: flow.name })" @click="remove(flow)" />
      </div>
    </li>
  </ul>
  <UiEmpty v-else-if="flows?.length === 0" icon="flow" :title="t('none')" :text="t('noneText')" />
  <UiEmpty v-else-if="flows" icon="search" :title="t('noMatch', { query })" />
  <ImportDialog v-if="importing" @close="closed" />
  <RunDialog v-if="dialog?.kind === 'run'" :flow="dialog.flow.name" @close="closed" />
  <PublishDialog v-if="dialog?.kind === 'publish'" :flow="dialog.flow" @close="closed" />
  <ExportDialog v-if="dialog?.kind === 'export'" :flow="dialog.flow.name" @close="closed" />
</template>

<style scoped>
.find { flex-basis: 200px; }
</style>
