<script setup lang="ts">
import { ref, shallowRef } from 'vue';
import { base64Of, checkSize } from '../base/files';
import UiDialog from '../base/UiDialog.vue';
import UiField from '../base/UiField.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import { useAttempt } from '../client/loading';
import type { Picker } from './hands';

const props = defineProps<{ picker: Picker; tab: object }>();
const emit = defineEmits<{ close: [] }>();
const t = words({
  list: ['The page offers a list', '页面提供了一个列表'],
  chooser: ['The page asks for a file', '页面请求选择文件'],
  option: ['Option', '选项'],
  file: ['File', '文件'],
  choose: ['Choose', '选择'],
});
const option = ref((props.picker.options?.find(one => one.chosen) ?? props.picker.options?.[0])?.index);
const files = shallowRef<File[]>([]);
const { busy, error, attempt } = useAttempt();

async function choose(): Promise<void> {
  checkSize(files.value);
  const read = await Promise.all(files.value.map(async file => ({ name: file.name, content: await base64Of(file) })));
  await call('live choose', { ...props.tab, option: option.value, files: read });
  emit('close');
}

async function cancel(): Promise<void> {
  await call('live choose', props.tab).finally(() => { emit('close'); });
}
</script>

<template>
  <UiDialog
    :title="t(picker.options ? 'list' : 'chooser')" :action="t('choose')" :busy="busy" :error="error" @close="cancel"
    @submit="attempt(choose)"
  >
    <select
      v-if="picker.options" v-model="option" :size="Math.min(picker.options.length + 1, 10)" :aria-label="t('option')"
      @dblclick="attempt(choose)" @keydown.enter.prevent="attempt(choose)"
    >
      <option v-for="{ index, label } in picker.options" :key="index" :value="index">{{ label }}</option>
    </select>
    <UiField v-else :label="t('file')">
      <input type="file" required :multiple="picker.multiple" @change="files = [...($event.target as HTMLInputElement).files ?? []]">
    </UiField>
  </UiDialog>
</template>
