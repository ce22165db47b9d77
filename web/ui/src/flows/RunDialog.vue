<script lang="ts">
/** What was last typed for each flow, for the next run from this page. */
const lastValues = new Map<string, Record<string, unknown>>();
</script>

<script setup lang="ts">
import { reactive, ref, shallowRef, watch } from 'vue';
import { base64Of } from '../base/files';
import UiDialog from '../base/UiDialog.vue';
import UiField from '../base/UiField.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import { useAttempt } from '../client/loading';
import PlaceField from '../live/PlaceField.vue';
import { enter, place } from '../live/places';
import { secretPrefix } from '../managers/secrets';
import { useInspected } from './inspected';
import type { Run } from './model';
import { begin } from './running';
import VariableFields from './VariableFields.vue';

/** The form begins with the values of an `earlier` run. */
const props = defineProps<{ flow: string; earlier?: Run }>();
const emit = defineEmits<{ close: [] }>();
const t = words({
  title: ['Run {flow}', '运行 {flow}'],
  start: ['Start the run', '开始运行'],
  slowly: ['Slowly, so that I can follow', '放慢速度，便于观察'],
  many: ['Run it for each row of a file', '对文件的每一行运行'],
  file: ['File of rows', '数据文件'],
  fileHint: ['CSV or XLSX, with a column for each variable that varies: {names}', 'CSV 或 XLSX，每个需要变化的变量占一列：{names}'],
  keepGoing: ['Go on after a row that fails', '某一行失败后继续'],
  parallel: ['Rows at once', '同时运行的行数'],
  empty: ['The file is empty.', '文件为空。'],
});
const slowPause = 700;
const inspection = useInspected(() => props.flow);
const vars = ref<Record<string, string>>({});
const slowly = ref(false);
const hasRows = ref(!!props.earlier?.batch);
const file = shallowRef<File>();
const rowOptions = reactive({ keep_going: true, parallel: 1 });
const { busy, error, attempt } = useAttempt();

/** Those that the flow still has a variable for, as the fields take them. A secret's own value is never kept. */
function reusable(values: Record<string, unknown> = {}): Record<string, string> {
  return Object.fromEntries((inspection.value?.variables ?? []).flatMap(({ name, type }) => {
    const value = values[name], text = typeof value === 'string' ? value : JSON.stringify(value);
    return value === undefined || type === 'secret' && !text.startsWith(secretPrefix) ? [] : [[name, text]];
  }));
}

watch(inspection, () => {
  const { earlier } = props;
  vars.value = reusable(earlier ? earlier.batch?.vars ?? earlier.vars : lastValues.get(props.flow));
});
// A value that is given may not be a column too.
watch(hasRows, () => { vars.value = {}; });

async function storeRows(): Promise<object> {
  if (!file.value?.size) throw new Error(t('empty'));
  return { ...rowOptions, ...await call<object>('flow data', { file: file.value.name, content: await base64Of(file.value) }) };
}

async function run(): Promise<void> {
  const { flow } = props;
  const args = { name: flow, vars: vars.value, slow_mo: slowly.value ? slowPause : 0, ...hasRows.value && await storeRows() };
  await begin('flow run', args, { flow, place: place.value, rows: hasRows.value ? [] : undefined }, await enter(place.value));
  if (!hasRows.value) lastValues.set(flow, reusable(vars.value));
  emit('close');
}
</script>

<template>
  <UiDialog
    v-if="inspection" :title="t('title', { flow })" :action="t('start')" :busy="busy" :error="error ?? inspection.mistake"
    @close="emit('close')" @submit="attempt(run)"
  >
    <label v-if="inspection.variables.length" class="row"><input v-model="hasRows" type="checkbox">{{ t('many') }}</label>
    <template v-if="hasRows">
      <UiField :label="t('file')" :hint="t('fileHint', { names: inspection.variables.map(({ name }) => name).join(', ') })">
        <input type="file" accept=".csv,.tsv,.txt,.xlsx" required @change="file = ($event.target as HTMLInputElement).files?.[0]">
      </UiField>
      <UiField :label="t('parallel')"><input v-model="rowOptions.parallel" type="number" min="1" max="32" required></UiField>
      <label class="row"><input v-model="rowOptions.keep_going" type="checkbox">{{ t('keepGoing') }}</label>
    </template>
    <VariableFields v-model="vars" :inspection="inspection" :optional="hasRows" @stored="error = undefined" />
    <PlaceField v-model="place" />
    <label class="row"><input v-model="slowly" type="checkbox">{{ t('slowly') }}</label>
  </UiDialog>
</template>
