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
  notify: ['Tell me when runs begin to fail, recover or give other outputs', '运行开始失败、恢复或输出变化时通知我'],
  never: ['No', '不通知'],
  desktop: ['On the desktop', '桌面通知'],
  webhook: ['By a POST to an address', '向某个地址发送 POST'],
  address: ['Address to post to', '接收通知的地址'],
  repeat: ['Each time, and not only once', '每次都触发，而非仅一次'],
});

const { value: flows, error: unread } = useLoaded(async () =>
  (await call<{ flows: FlowSummary[] }>('flow list')).flows.filter(one => !one.error),
);
const [name, flow, value, session, zone] = [
  ref(''), ref(''), ref(''), ref('default'), ref(Intl.DateTimeFormat().resolvedOptions().timeZone),
];
const cause = ref<Cause>('every');
const notifying = ref<'never' | 'desktop' | 'webhook'>('never');
const webhook = ref('');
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
    repeat: mayRepeat.value && repeat.value, notify: { never: '', desktop: 'desktop', webhook: webhook.value }[notifying.value],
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
    <VariableFields v-if="inspection" v-model="vars" :inspection="inspection" @stored="error = undefined" />
    <UiField :label="t('notify')">
      <select v-model="notifying">
        <option v-for="way in ['never', 'desktop', 'webhook'] as const" :key="way" :value="way">{{ t(way) }}</option>
      </select>
    </UiField>
    <UiField v-if="notifying === 'webhook'" :label="t('address')"><input v-model="webhook" type="url" required></UiField>
  </UiDialog>
</template>
