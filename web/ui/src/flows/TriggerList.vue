<script setup lang="ts">
import { ref } from 'vue';
import { confirm } from '../base/confirm';
import { worded } from '../base/messages';
import { href } from '../base/route';
import { useRepeated } from '../base/timing';
import UiButton from '../base/UiButton.vue';
import UiEmpty from '../base/UiEmpty.vue';
import UiError from '../base/UiError.vue';
import { dateTime, say, words } from '../base/words';
import { call } from '../client/client';
import { useLoaded } from '../client/loading';
import { enter, thisTab } from '../live/places';
import { type Cause, causes } from './causes';
import type { Status } from './model';
import { begin } from './running';
import StatusBadge from './StatusBadge.vue';
import TriggerDialog from './TriggerDialog.vue';

interface Trigger {
  name: string;
  flow: string;
  cause: Partial<Record<Cause, string | number>>;
  next: string;
  off: string;
  session: string;
  /** Its flow has changed since the trigger took its copy. */
  changed: boolean;
  last?: { run: string; status: Status; at: string; error?: string; undelivered?: string };
}

const t = words({
  addOne: ['Add a trigger', '添加触发器'],
  none: ['No triggers', '没有触发器'],
  noneText: [
    'A trigger runs a flow at set times, when a page does something, or from your browser’s menu.', '触发器可以定时运行流程，也可以在页面发生变化时或通过浏览器菜单运行。',
  ],
  runs: ['runs {flow}', '运行 {flow}'],
  next: ['next {time}', '下次 {time}'],
  inSession: ['in the session {session}', '在会话 {session} 中'],
  inBrowser: ['in your browser’s tab', '在你的浏览器标签页中'],
  changed: ['Runs an old copy of its flow', '运行的是流程的旧版本'],
  renew: ['Renew', '更新'],
  last: ['Last run, {time}', '上次运行：{time}'],
  undelivered: ['The notification failed: {cause}', '通知发送失败：{cause}'],
  history: ['History', '历史记录'],
  off: ['Off', '已停用'],
  fire: ['Run now', '立即运行'],
  removeIt: ['Remove {name}', '移除 {name}'],
});
const { value: triggers, error, reload } = useLoaded(async () => (await call<{ triggers: Trigger[] }>('trigger list')).triggers);
useRepeated(5000, reload);
const adding = ref(false);

const isInBrowser = ({ cause }: Trigger) => !!(cause.menu ?? cause.shortcut);

function describe(trigger: Trigger): string {
  const { flow, cause, next, session } = trigger;
  const kind = (Object.keys(causes) as Cause[]).find(key => cause[key]) ?? 'manual';
  const when = [say(causes[kind].title), cause[kind]].filter(Boolean).join(': ');
  const where = isInBrowser(trigger) ? t('inBrowser') : t('inSession', { session });
  return [t('runs', { flow }), when, where, Date.parse(next) > 0 && t('next', { time: dateTime(next) })].filter(Boolean).join(' · ');
}

async function fire(trigger: Trigger): Promise<void> {
  const { name, flow, session } = trigger;
  if (isInBrowser(trigger)) await begin('trigger fire', { name }, { flow, place: thisTab }, await enter(thisTab));
  else await begin('trigger run', { name }, { flow, place: session });
}

async function renew({ name }: Trigger): Promise<void> {
  await call('trigger update', { name }).finally(reload);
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
        <p class="row wrap">
          <b>{{ trigger.name }}</b>
          <span v-if="trigger.off" class="badge warn">{{ t('off') }}</span>
          <span v-if="trigger.changed" class="badge warn">{{ t('changed') }}</span>
        </p>
        <p class="muted small">{{ describe(trigger) }}</p>
        <p v-if="trigger.off" class="warn toned small">{{ worded(trigger.off) }}</p>
        <template v-if="trigger.last">
          <p class="row small">
            <a :href="href('flows', 'runs', trigger.last.run)">{{ t('last', { time: dateTime(trigger.last.at) }) }}</a>
            <StatusBadge :status="trigger.last.status" />
          </p>
          <p v-if="trigger.last.error" class="bad toned small clipped">{{ worded(trigger.last.error.split('\n')[0] ?? '') }}</p>
          <p v-if="trigger.last.undelivered" class="warn toned small">{{ t('undelivered', { cause: trigger.last.undelivered }) }}</p>
        </template>
      </div>
      <div class="row wrap">
        <UiButton v-if="trigger.changed" icon="refresh" @click="renew(trigger)">{{ t('renew') }}</UiButton>
        <a class="button" :href="href('flows', 'triggers', trigger.name)">{{ t('history') }}</a>
        <UiButton icon="play" @click="fire(trigger)">{{ t('fire') }}</UiButton>
        <UiButton kind="quiet" icon="trash" :label="t('removeIt', { name: trigger.name })" @click="remove(trigger)" />
      </div>
    </li>
  </ul>
  <UiEmpty v-else-if="triggers" icon="clock" :title="t('none')" :text="t('noneText')" />
  <TriggerDialog v-if="adding" @close="adding = false; reload()" />
</template>
