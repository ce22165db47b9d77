<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import UiDialog from '../base/UiDialog.vue';
import UiField from '../base/UiField.vue';
import { say, words } from '../base/words';
import { call } from '../client/client';
import { useAttempt, useLoaded } from '../client/loading';
import { type Cause, causes } from './causes';
import { useInspected } from './inspected';
import type { FlowSummary } from './model';
import VariableFields from './VariableFields.vue';

const emit = defineEmits<{ close: [] }>();
const t = words({
  title: ['Add a trigger', '添加触发器'],
  flow: ['Flow', '流程'],
  copy: ['The trigger runs the flow as it is now.', '触发器运行的是该流程的当前版本。'],
  when: ['When', '时机'],
  value: ['Value', '值'],
  zone: ['Time zone', '时区'],
  session: ['Session to watch', '要监视的会话'],
  repeat: ['Each time, and not only once', '每次都触发，而非仅一次'],
});

const { value: flows, error: unread } = useLoaded(async () =>
  (await call<{ flows: FlowSummary[] }>('flow list')).flows.filter(one => !one.error),
);
const [name, flow, value, session, zone] = [
  ref(''), ref(''), ref(''), ref('default'), ref(Intl.DateTimeFormat().resolvedOptions().timeZone),
];
const cause = ref<Cause>('every');
const repeat = ref(false);
const vars = ref<Record<string, string>>({});
const { busy, error, attempt } = useAttempt();
const inspection = useInspected(() => flow.value);
watch(flows, all => { flow.value ||= all?.[0]?.name ?? ''; });
watch(flow, () => { vars.value = {}; });

const hasZone = computed(() => cause.value === 'cron' || cause.value === 'at');
const mayRepeat = computed(() => cause.value.endsWith('appears'));
const watches = computed(() => mayRepeat.value || cause.value === 'url' || cause.value === 'request');

async function add(): Promise<void> {
  const args = {
    name: name.value, flow: flow.value, vars: vars.value, zone: hasZone.value ? zone.value : undefined,
    repeat: mayRepeat.value && repeat.value,
    ...cause.value !== 'manual' && { [cause.value]: value.value },
  };
  await call('trigger add', args, { settings: watches.value ? { session: session.value } : {} });
  emit('close');
}
</script>

<template>
  <UiDialog :title="t('title')" :action="t('add')" :busy="busy" :error="error ?? unread" @close="emit('close')" @submit="attempt(add)">
    <UiField :label="t('name')"><input v-model="name" placeholder="morning" required></UiField>
    <UiField :label="t('flow')" :hint="t('copy')">
      <select v-model="flow" required><option v-for="one in flows" :key="one.name">{{ one.name }}</option></select>
    </UiField>
    <UiField :label="t('when')">
      <select v-model="cause"><option v-for="({ title }, key) in causes" :key="key" :value="key">{{ say(title) }}</option></select>
    </UiField>
    <UiField v-if="cause !== 'manual'" :label="t('value')">
      <input v-model="value" class="code" :placeholder="causes[cause].example" required>
    </UiField>
    <UiField v-if="hasZone" :label="t('zone')"><input v-model="zone"></UiField>
    <UiField v-if="watches" :label="t('session')"><input v-model="session" required></UiField>
    <label v-if="mayRepeat" class="row"><input v-model="repeat" type="checkbox">{{ t('repeat') }}</label>
    <VariableFields v-if="inspection" v-model="vars" :variables="inspection.variables" />
  </UiDialog>
</template>
