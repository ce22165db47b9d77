<script setup lang="ts">
import { reactive, shallowRef } from 'vue';
import { base64Of } from '../base/files';
import { callAndNotify } from '../base/notices';
import UiDialog from '../base/UiDialog.vue';
import UiField from '../base/UiField.vue';
import { words } from '../base/words';
import { useAttempt } from '../client/loading';

const emit = defineEmits<{ close: [] }>();
const t = words({
  title: ['Import a flow', '导入流程'],
  action: ['Import', '导入'],
  file: ['File', '文件'],
  formats: [
    'A flow, an xbrowser recording, an mcp-chrome flow or a Chrome DevTools recording.',
    '流程文件、xbrowser 录制、mcp-chrome 流程或 Chrome DevTools 录制。',
  ],
  nameHint: ['Like the file, if you leave it empty.', '留空则使用文件名。'],
  pick: ['Which flow, if the file holds several', '若文件含多个流程，指定其一'],
  partial: ['Leave out what cannot be carried over', '略去无法转换的部分'],
  overwrite: ['Replace a flow of that name', '替换同名流程'],
  imported: ['Imported {name}.', '已导入 {name}。'],
  empty: ['The file is empty.', '文件为空。'],
});
const file = shallowRef<File>();
const choices = reactive({ name: '', pick: '', partial: false, overwrite: false });
const { busy, error, attempt } = useAttempt();

async function store(): Promise<void> {
  if (!file.value?.size) throw new Error(t('empty'));
  const args = { file: file.value.name, content: await base64Of(file.value), ...choices };
  await callAndNotify<{ name: string }>('flow import', args, ({ name }) => t('imported', { name }));
  emit('close');
}
</script>

<template>
  <UiDialog :title="t('title')" :action="t('action')" :busy="busy" :error="error" @close="emit('close')" @submit="attempt(store)">
    <UiField :label="t('file')" :hint="t('formats')">
      <input type="file" accept=".yaml,.yml,.json" required @change="file = ($event.target as HTMLInputElement).files?.[0]">
    </UiField>
    <UiField :label="t('name')" :hint="t('nameHint')"><input v-model="choices.name"></UiField>
    <UiField v-if="error || choices.pick" :label="t('pick')"><input v-model="choices.pick"></UiField>
    <label class="row"><input v-model="choices.partial" type="checkbox">{{ t('partial') }}</label>
    <label class="row"><input v-model="choices.overwrite" type="checkbox">{{ t('overwrite') }}</label>
  </UiDialog>
</template>
