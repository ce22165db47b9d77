<script setup lang="ts">
import { computed, ref } from 'vue';
import { href } from '../base/route';
import { useRepeated } from '../base/timing';
import UiButton from '../base/UiButton.vue';
import UiError from '../base/UiError.vue';
import UiIcon from '../base/UiIcon.vue';
import { dateTime, duration, words } from '../base/words';
import { call, request, sourceOf } from '../client/client';
import { useLoaded } from '../client/loading';
import BatchRecord from './BatchRecord.vue';
import { type Run, statusOf, stepNamed } from './model';
import ResumeDialog from './ResumeDialog.vue';
import RunDialog from './RunDialog.vue';
import RunSteps from './RunSteps.vue';
import StatusBadge from './StatusBadge.vue';

const props = defineProps<{ id: string }>();
const t = words({
  runs: ['All runs', '所有运行'],
  gone: ['There is no record of this run.', '没有这次运行的记录。'],
  again: ['Run again', '再次运行'],
  resume: ['Resume', '继续运行'],
  mend: ['Mend the step', '修复步骤'],
  rows: ['All rows', '所有数据行'],
  row: ['row {row}', '第 {row} 行'],
  outputs: ['Outputs', '输出'],
  screenshot: ['The page when the run stopped', '运行停止时的页面'],
  session: ['session {name}', '会话 {name}'],
  trigger: ['trigger {name}', '触发器 {name}'],
});

const { value: run, error, reload } = useLoaded(async () => {
  const [found] = (await call<{ runs: Run[] }>('flow runs', { name: props.id })).runs;
  if (!found) throw new Error(t('gone'));
  return found;
});
const { value: screenshot } = useLoaded(async () =>
  run.value?.screenshot && run.value.error ? (await request('flow screenshot', { run: props.id })).images?.[0] : undefined,
);
// One that an agent or a trigger began is followed by its record.
useRepeated(1000, () => run.value?.status === 'running' && reload());

const facts = computed(() => run.value && [
  dateTime(run.value.started),
  run.value.finished && duration(Date.parse(run.value.finished) - Date.parse(run.value.started)),
  run.value.session && t('session', { name: run.value.session }),
  run.value.trigger && t('trigger', { name: run.value.trigger }),
  run.value.row && t('row', { row: run.value.row }),
].filter(Boolean).join(' · '));
const isStored = (flow: string) => !/[./\\]/.test(flow);
/** The flow that holds the step at which the run stopped, which may be a sub-flow, and that step's line. */
const edited = computed(() => {
  const { subflow = run.value?.flow ?? '.', line } = stepNamed(run.value?.error?.message.replace(/^row \d+: /, '') ?? '');
  return isStored(subflow) ? href('flows', 'edit', subflow, ...line ? [line] : []) : undefined;
});
const isStopped = computed(() => run.value && statusOf(run.value) === 'stopped');
const lostTarget = computed(() => !run.value?.batch && ['SELECTOR_NOT_FOUND', 'AMBIGUOUS'].includes(run.value?.error?.code ?? ''));
const dialog = ref<'run' | 'resume' | 'mend'>();
</script>

<template>
  <div class="page">
    <header class="row wrap">
      <a class="button quiet bare" :href="href('flows', 'runs')" :aria-label="t('runs')"><UiIcon name="back" /></a>
      <template v-if="run">
        <div class="about grow">
          <div class="row"><h1 class="clipped">{{ run.flow }}</h1><StatusBadge :status="statusOf(run)" /></div>
          <p class="muted small">{{ facts }}</p>
        </div>
        <div class="row wrap">
          <a v-if="run.part_of" class="button" :href="href('flows', 'runs', run.part_of)">{{ t('rows') }}</a>
          <a v-if="edited" class="button" :href="edited">{{ t('edit') }}</a>
          <UiButton v-if="isStored(run.flow)" @click="dialog = 'run'">{{ t('again') }}</UiButton>
          <UiButton v-if="lostTarget" icon="target" @click="dialog = 'mend'">{{ t('mend') }}</UiButton>
          <UiButton
            v-if="run.status === 'failed' || run.status === 'interrupted'" kind="primary" icon="play" @click="dialog = 'resume'"
          >{{ t('resume') }}</UiButton>
        </div>
      </template>
    </header>
    <UiError :error="error ?? (isStopped ? undefined : run?.error)" />
    <template v-if="run">
      <section v-if="run.outputs" class="card stack">
        <h2>{{ t('outputs') }}</h2>
        <pre>{{ JSON.stringify(run.outputs, null, 2) }}</pre>
      </section>
      <BatchRecord v-if="run.batch" :run="run" />
      <div v-else class="beside">
        <RunSteps v-if="run.entries.length" :entries="run.entries" :stopped="isStopped" />
        <figure v-if="screenshot" class="stack tight">
          <img :src="sourceOf(screenshot)" :alt="t('screenshot')">
          <figcaption class="muted small" aria-hidden="true">{{ t('screenshot') }}</figcaption>
        </figure>
      </div>
      <RunDialog v-if="dialog === 'run'" :flow="run.flow" :earlier="run" @close="dialog = undefined" />
      <ResumeDialog
        v-if="dialog === 'resume' || dialog === 'mend'" :run="run" :mends="dialog === 'mend'" @close="dialog = undefined; reload()"
      />
    </template>
  </div>
</template>

<style scoped>
.about { flex-basis: 200px; }
img { width: 100%; border: 1px solid var(--color-border); border-radius: var(--radius-card); }
</style>
