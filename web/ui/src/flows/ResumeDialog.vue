<script setup lang="ts">
import { computed, reactive, ref } from 'vue';
import UiDialog from '../base/UiDialog.vue';
import { words } from '../base/words';
import { useAttempt } from '../client/loading';
import PlaceField from '../live/PlaceField.vue';
import { lookIn, settingsFor } from '../live/places';
import ElementChoice from './ElementChoice.vue';
import { useInspected } from './inspected';
import type { Run } from './model';
import { begin } from './running';
import VariableFields from './VariableFields.vue';

/** With `mends`, the step at which the run stopped is done on another element. */
const props = defineProps<{ run: Run; mends?: boolean }>();
const emit = defineEmits<{ close: [] }>();
const t = words({
  title: ['Go on with {flow}', '继续运行 {flow}'],
  action: ['Go on', '继续'],
  step: ['The step at which it stopped', '停止处的步骤'],
  stands: ['Try it again, unless it may have had its effect', '重试该步骤（若可能已生效则不重试）'],
  repeat: ['Do it again, even if it has had its effect', '再次执行，即使已经生效'],
  skip: ['Skip it', '跳过该步骤'],
  rows: ['The rows to run', '要运行的行'],
  rowsStand: ['Those that failed or have not run, unless they may have had their effect', '失败或未运行的行（可能已生效的除外）'],
  rowsRepeat: ['Also those that may have had their effect', '也再次执行可能已生效的行'],
  rowsSkip: ['Only those that have not run', '仅未运行的行'],
  keep: ['Put this element into the flow, for later runs', '把该元素写入流程，供以后运行使用'],
  choose: ['Pick the element first.', '请先选取元素。'],
  here: ['Go on although the page is not as the run left it', '即使页面已不是运行停止时的状态也继续'],
});
const inspection = useInspected(() => props.run.flow);
const how = ref<'stands' | 'repeat' | 'skip'>('stands');
const wording = computed(() => props.run.batch
  ? { title: t('rows'), stands: t('rowsStand'), repeat: t('rowsRepeat'), skip: t('rowsSkip') }
  : { title: t('step'), stands: t('stands'), repeat: t('repeat'), skip: t('skip') });
const here = ref(false);
/** The record of a run in a private session does not say which that was. */
const place = ref(props.run.session ?? lookIn.value);
const mending = reactive({ use: '', keep: true });
const vars = ref<Record<string, string>>({});
const { busy, error, attempt } = useAttempt();

async function resume(): Promise<void> {
  if (props.mends && !mending.use) throw new Error(t('choose'));
  const { id, flow, batch } = props.run;
  const args = {
    run: id, skip: how.value === 'skip', repeat: how.value === 'repeat', here: here.value, vars: vars.value, ...props.mends && mending,
  };
  await begin('flow resume', args, { flow, place: place.value, rows: batch && [] }, settingsFor(place.value));
  emit('close');
}
</script>

<template>
  <UiDialog
    v-if="inspection" :title="t('title', { flow: run.flow })" :action="t('action')" :busy="busy" :error="error" @close="emit('close')"
    @submit="attempt(resume)"
  >
    <PlaceField v-if="!run.session" v-model="place" agents />
    <template v-if="mends">
      <ElementChoice v-model="mending.use" :failure="run.error?.message ?? ''" :place="place" />
      <label class="row"><input v-model="mending.keep" type="checkbox">{{ t('keep') }}</label>
    </template>
    <div v-else class="stack tight" role="radiogroup" :aria-label="wording.title">
      <h3>{{ wording.title }}</h3>
      <label
        v-for="choice in ['stands', 'repeat', 'skip'] as const" :key="choice" class="row"
      ><input v-model="how" type="radio" name="how" :value="choice">{{ wording[choice] }}</label>
    </div>
    <VariableFields v-model="vars" :inspection="inspection" secrets-only optional />
    <label class="row"><input v-model="here" type="checkbox">{{ t('here') }}</label>
  </UiDialog>
</template>
