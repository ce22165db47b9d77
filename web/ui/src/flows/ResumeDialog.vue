<script setup lang="ts">
import { ref } from 'vue';
import UiDialog from '../base/UiDialog.vue';
import { words } from '../base/words';
import { useAttempt } from '../client/loading';
import { settingsFor } from '../live/places';
import { useInspected } from './inspected';
import type { Run } from './model';
import { begin } from './running';
import VariableFields from './VariableFields.vue';

const props = defineProps<{ run: Run }>();
const emit = defineEmits<{ close: [] }>();
const t = words({
  title: ['Go on with {flow}', '继续运行 {flow}'],
  action: ['Go on', '继续'],
  step: ['The step at which it stopped', '停止处的步骤'],
  stands: ['Try it again, unless it may have had its effect', '重试该步骤（若可能已生效则不重试）'],
  repeat: ['Do it again, even if it has had its effect', '再次执行，即使已经生效'],
  skip: ['Skip it', '跳过该步骤'],
  here: ['Go on although the page is not as the run left it', '即使页面已不是运行停止时的状态也继续'],
});
const inspection = useInspected(() => props.run.flow);
const how = ref<'stands' | 'repeat' | 'skip'>('stands');
const here = ref(false);
const vars = ref<Record<string, string>>({});
const { busy, error, attempt } = useAttempt();

async function resume(): Promise<void> {
  const { id, flow, session = 'default' } = props.run;
  await begin(
    'flow resume', { run: id, skip: how.value === 'skip', repeat: how.value === 'repeat', here: here.value, vars: vars.value }, flow,
    session, settingsFor(session),
  );
  emit('close');
}
</script>

<template>
  <UiDialog
    v-if="inspection" :title="t('title', { flow: run.flow })" :action="t('action')" :busy="busy" :error="error" @close="emit('close')"
    @submit="attempt(resume)"
  >
    <div class="stack tight" role="radiogroup" :aria-label="t('step')">
      <h3>{{ t('step') }}</h3>
      <label
        v-for="choice in ['stands', 'repeat', 'skip'] as const" :key="choice" class="row"
      ><input v-model="how" type="radio" name="how" :value="choice">{{ t(choice) }}</label>
    </div>
    <VariableFields v-model="vars" :variables="inspection.variables" secrets-only />
    <label class="row"><input v-model="here" type="checkbox">{{ t('here') }}</label>
  </UiDialog>
</template>
