<script setup lang="ts">
import { ref } from 'vue';
import { download } from '../base/files';
import UiDialog from '../base/UiDialog.vue';
import UiField from '../base/UiField.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import { useAttempt } from '../client/loading';

const props = defineProps<{ flow: string }>();
const emit = defineEmits<{ close: [] }>();
const t = words({
  title: ['Export {flow}', '导出 {flow}'],
  format: ['Format', '格式'],
  download: ['Download', '下载'],
  partial: ['Leave out what cannot be carried over', '略去无法转换的部分'],
});
const formats = {
  yaml: 'deckhand (YAML)', js: 'Playwright (Node)', py: 'Playwright (Python)', sh: 'Bash', json: 'Chrome DevTools Recorder',
};
const format = ref('yaml');
const partial = ref(false);
const { busy, error, attempt } = useAttempt();

async function save(): Promise<void> {
  const { text } = await call<{ text: string }>('flow export', { name: props.flow, format: format.value, partial: partial.value });
  download(`${props.flow}.${format.value}`, text);
  emit('close');
}
</script>

<template>
  <UiDialog
    :title="t('title', { flow })" :action="t('download')" :busy="busy" :error="error" @close="emit('close')" @submit="attempt(save)"
  >
    <UiField :label="t('format')">
      <select v-model="format">
        <option v-for="(title, value) in formats" :key="value" :value="value">{{ title }}</option>
      </select>
    </UiField>
    <label v-if="format !== 'yaml' && format !== 'sh'" class="row"><input v-model="partial" type="checkbox">{{ t('partial') }}</label>
  </UiDialog>
</template>
