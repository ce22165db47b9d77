<script setup lang="ts">
import { ref } from 'vue';
import UiDialog from '../base/UiDialog.vue';
import { words } from '../base/words';
import { useAttempt } from '../client/loading';
import PlaceField from '../live/PlaceField.vue';
import { enter, place } from '../live/places';
import { useInspected } from './inspected';
import { begin } from './running';
import VariableFields from './VariableFields.vue';

const props = defineProps<{ flow: string }>();
const emit = defineEmits<{ close: [] }>();
const t = words({
  title: ['Run {flow}', '运行 {flow}'],
  start: ['Start the run', '开始运行'],
  slowly: ['Slowly, so that I can follow', '放慢速度，便于观察'],
});
const slowPause = 700;
const inspection = useInspected(() => props.flow);
const vars = ref<Record<string, string>>({});
const slowly = ref(false);
const { busy, error, attempt } = useAttempt();

async function run(): Promise<void> {
  await begin(
    'flow run', { name: props.flow, vars: vars.value, slow_mo: slowly.value ? slowPause : 0 }, props.flow, place.value,
    await enter(place.value),
  );
  emit('close');
}
</script>

<template>
  <UiDialog
    v-if="inspection" :title="t('title', { flow })" :action="t('start')" :busy="busy" :error="error ?? inspection.mistake"
    @close="emit('close')" @submit="attempt(run)"
  >
    <VariableFields v-model="vars" :variables="inspection.variables" />
    <PlaceField />
    <label class="row"><input v-model="slowly" type="checkbox">{{ t('slowly') }}</label>
  </UiDialog>
</template>
