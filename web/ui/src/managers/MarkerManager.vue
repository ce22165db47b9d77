<script setup lang="ts">
import { reactive, ref, watch } from 'vue';
import { confirm } from '../base/confirm';
import { offers } from '../base/messages';
import { notify } from '../base/notices';
import UiButton from '../base/UiButton.vue';
import UiDialog from '../base/UiDialog.vue';
import UiEmpty from '../base/UiEmpty.vue';
import UiError from '../base/UiError.vue';
import UiField from '../base/UiField.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import { useAttempt, useLoaded } from '../client/loading';
import PickDialog from '../live/PickDialog.vue';
import type { Picked } from '../live/picking';
import PlaceField from '../live/PlaceField.vue';
import { enter, leave, lookIn, settingsFor } from '../live/places';
import { checkName, checkSelector, type Marker } from './markers';

const t = words({
  mark: ['Mark an element', '标记元素'],
  pick: ['Pick it', '去选取'],
  check: ['Check on the page', '在页面上检查'],
  none: ['No markers', '没有标记'],
  noneText: [
    'A marker is your own name for an element. Agents see it in snapshots, and can use it as a target.', '标记是你给元素起的名字。智能体能在快照中看到它，并把它用作目标。',
  ],
  list: ['List', '列表'],
  isList: ['It stands for every element that matches', '代表所有匹配的元素'],
  matches: ['{count} on the page', '页面上有 {count} 个'],
  notHere: ['The open page has no markers.', '当前页面没有标记。'],
  selector: ['CSS or XPath', 'CSS 或 XPath'],
  pages: ['Pages', '适用页面'],
  exact: ['This path alone', '仅此路径'],
  prefix: ['This path and those below', '此路径及其子路径'],
  host: ['The whole site', '整个网站'],
  inFrame: ['in the frame {frame}', '位于框架 {frame}'],
  replaceIt: ['Replace the marker {name}?', '替换标记 {name}？'],
  taken: ['These pages have a marker of that name. Cancel to give this one another.', '这些页面已有同名标记。取消后可以改用其他名称。'],
  replace: ['Replace', '替换'],
  editIt: ['Edit {name}', '编辑 {name}'],
  deleteIt: ['Delete {name}', '删除 {name}'],
});

const {
  value: markers, error: unread, reload,
} = useLoaded(async () => (await call<{ markers: Marker[] | null }>('marker list')).markers ?? []);
/** A marker in the making. Its element is picked once it has a name, and is kept if the name is then refused. */
const marking = ref<{ name: string; list: boolean; picks?: boolean; picked?: Picked }>();
const edited = ref<Marker>();
const counts = reactive(new Map<string, number>());
watch(lookIn, () => { counts.clear(); });
const { busy, error, attempt } = useAttempt();

async function check(): Promise<void> {
  const where = lookIn.value;
  counts.clear();
  const found = await call<{ markers: { id: string; count: number }[] }>('marker check', {}, { settings: await enter(where) })
    .finally(() => leave(where));
  for (const { id, count } of found.markers) counts.set(id, count);
  if (found.markers.length === 0) notify(t('notHere'));
}

/** Goes on to the picker or, once that has answered, saves. */
async function proceed(overwrite = false): Promise<void> {
  if (!marking.value) return;
  const { name, list, picked } = marking.value;
  checkName(name);
  marking.value.picks = !picked;
  if (!picked) return;
  try {
    const args = { name, list, selector: picked.target, url: picked.url, frame: picked.frame, overwrite };
    await call('marker add', args, { settings: settingsFor(lookIn.value) }).finally(() => leave(lookIn.value));
  } catch (thrown) {
    const question = { title: t('replaceIt', { name }), text: t('taken'), action: t('replace'), danger: true };
    if (!offers(thrown, 'overwrite') || !await confirm(question)) throw thrown;
    return proceed(true);
  }
  marking.value = undefined;
  await reload();
}

async function update({ id, name, selector, matchType, listMode }: Marker): Promise<void> {
  const isChanged = selector !== markers.value?.find(marker => marker.id === id)?.selector;
  checkName(name);
  if (isChanged) checkSelector(selector);
  await call('marker update', { marker: id, name, selector: isChanged ? selector : undefined, match: matchType, list: listMode });
  counts.delete(id);
  edited.value = undefined;
  await reload();
}

async function remove({ id, name }: Marker): Promise<void> {
  if (await confirm({ title: t('deleteIt', { name }), action: t('delete'), danger: true })) {
    await call('marker remove', { marker: id }).finally(reload);
  }
}
</script>

<template>
  <div class="tools row wrap">
    <UiButton kind="primary" icon="target" @click="marking = { name: '', list: false }; error = undefined">{{ t('mark') }}</UiButton>
    <PlaceField v-model="lookIn" class="place" agents />
    <UiButton :disabled="!markers?.length" @click="check">{{ t('check') }}</UiButton>
  </div>
  <UiError :error="unread" @retry="reload" />
  <ul v-if="markers?.length" class="card list">
    <li v-for="marker in markers" :key="marker.id" class="row">
      <div class="grow">
        <p class="row wrap">
          <b>{{ marker.name }}</b>
          <span v-if="marker.listMode" class="badge">{{ t('list') }}</span>
          <span
            v-if="counts.has(marker.id)" class="badge" :class="counts.get(marker.id) ? 'good' : 'bad'"
          >{{ t('matches', { count: counts.get(marker.id) ?? 0 }) }}</span>
        </p>
        <p class="muted small">
          {{ marker.origin }}{{ marker.matchType === 'host' ? '' : marker.path }} · <code>{{ marker.selector }}</code>
          {{ marker.frame && t('inFrame', { frame: marker.frame }) }}
        </p>
      </div>
      <UiButton kind="quiet" icon="edit" :label="t('editIt', { name: marker.name })" @click="edited = { ...marker }; error = undefined" />
      <UiButton kind="quiet" icon="trash" :label="t('deleteIt', { name: marker.name })" @click="remove(marker)" />
    </li>
  </ul>
  <UiEmpty v-else-if="markers" icon="marker" :title="t('none')" :text="t('noneText')" />
  <PickDialog
    v-if="marking?.picks" :title="marking.name" :list="marking.list" @close="marking = undefined"
    @picked="marking.picked = $event; attempt(proceed)"
  />
  <UiDialog
    v-else-if="marking" :title="t('mark')" :action="t(marking.picked ? 'save' : 'pick')" :busy="busy" :error="error"
    @close="marking = undefined" @submit="attempt(proceed)"
  >
    <UiField :label="t('name')"><input v-model.trim="marking.name" required></UiField>
    <label class="row"><input v-model="marking.list" type="checkbox">{{ t('isList') }}</label>
  </UiDialog>
  <UiDialog
    v-if="edited" :title="t('edit')" :action="t('save')" :busy="busy" :error="error" @close="edited = undefined"
    @submit="attempt(() => update(edited!))"
  >
    <UiField :label="t('name')"><input v-model.trim="edited.name" required></UiField>
    <UiField :label="t('selector')"><input v-model="edited.selector" class="code" required></UiField>
    <UiField :label="t('pages')">
      <select v-model="edited.matchType">
        <option v-for="match in ['exact', 'prefix', 'host'] as const" :key="match" :value="match">{{ t(match) }}</option>
      </select>
    </UiField>
    <label class="row"><input v-model="edited.listMode" type="checkbox">{{ t('isList') }}</label>
  </UiDialog>
</template>

<style scoped>
.tools { align-items: end; }
.place { margin-left: auto; }
</style>
