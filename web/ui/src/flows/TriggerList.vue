<script setup lang="ts">
import { ref } from 'vue';
import { confirm } from '../base/confirm';
import { useRepeated } from '../base/timing';
import UiButton from '../base/UiButton.vue';
import UiEmpty from '../base/UiEmpty.vue';
import UiError from '../base/UiError.vue';
import { dateTime, say, words } from '../base/words';
import { call } from '../client/client';
import { useLoaded } from '../client/loading';
import { enter, place } from '../live/places';
import { type Cause, causes } from './causes';
import { begin } from './running';
import TriggerDialog from './TriggerDialog.vue';

interface Trigger {
  name: string;
  flow: string;
  cause: Partial<Record<Cause, string | number>>;
  next: string;
  off: string;
}

const t = words({
  addOne: ['Add a trigger', '添加触发器'],
  none: ['No triggers', '没有触发器'],
  noneText: [
    'A trigger runs a flow at set times, when a page does something, or from your browser’s menu.', '触发器可以定时运行流程，也可以在页面发生变化时或通过浏览器菜单运行。',
  ],
  runs: ['runs {flow}', '运行 {flow}'],
  next: ['next {time}', '下次 {time}'],
  off: ['Off', '已停用'],
  fire: ['Run now', '立即运行'],
  removeIt: ['Remove {name}', '移除 {name}'],
});
const { value: triggers, error, reload } = useLoaded(async () => (await call<{ triggers: Trigger[] }>('trigger list')).triggers);
useRepeated(5000, reload);
const adding = ref(false);

function describe({ flow, cause, next }: Trigger): string {
  const kind = (Object.keys(causes) as Cause[]).find(key => cause[key]) ?? 'manual';
  const when = [say(causes[kind].title), cause[kind]].filter(Boolean).join(': ');
  return [t('runs', { flow }), when, Date.parse(next) > 0 && t('next', { time: dateTime(next) })].filter(Boolean).join(' · ');
}

async function fire({ name, flow }: Trigger): Promise<void> {
  await begin('trigger fire', { name }, flow, place.value, await enter(place.value));
}

async function remove({ name }: Trigger): Promise<void> {
  if (await confirm({ title: t('removeIt', { name }), action: t('remove'), danger: true })) {
    await call('trigger remove', { name }).finally(reload);
  }
}
</script>

<template>
  <div><UiButton kind="primary" icon="plus" @click="adding = true">{{ t('addOne') }}</UiButton></div>
  <UiError :error="error" @retry="reload" />
  <ul v-if="triggers?.length" class="card list">
    <li v-for="trigger in triggers" :key="trigger.name" class="item">
      <div>
        <p class="row"><b>{{ trigger.name }}</b><span v-if="trigger.off" class="badge warn">{{ t('off') }}</span></p>
        <p class="muted small">{{ describe(trigger) }}</p>
        <p v-if="trigger.off" class="warn toned small">{{ trigger.off }}</p>
      </div>
      <div class="row">
        <UiButton icon="play" @click="fire(trigger)">{{ t('fire') }}</UiButton>
        <UiButton kind="quiet" icon="trash" :label="t('removeIt', { name: trigger.name })" @click="remove(trigger)" />
      </div>
    </li>
  </ul>
  <UiEmpty v-else-if="triggers" icon="clock" :title="t('none')" :text="t('noneText')" />
  <TriggerDialog v-if="adding" @close="adding = false; reload()" />
</template>
