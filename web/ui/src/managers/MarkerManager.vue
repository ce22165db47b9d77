<script setup lang="ts">
import { ref } from 'vue';
import { confirm } from '../base/confirm';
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
import { enter, leave, place } from '../live/places';

interface Marker {
  id: string;
  name: string;
  origin: string;
  path: string;
  matchType: 'exact' | 'prefix' | 'host';
  selector: string;
  listMode: boolean;
}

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
  editIt: ['Edit {name}', '编辑 {name}'],
  deleteIt: ['Delete {name}', '删除 {name}'],
});

const {
  value: markers, error: unread, reload,
} = useLoaded(async () => (await call<{ markers: Marker[] | null }>('marker list')).markers ?? []);
/** A marker in the making, whose element is picked once it has a name. */
const marking = ref<{ name: string; list: boolean; picks?: boolean }>();
const edited = ref<Marker>();
const counts = ref<Record<string, number | undefined>>({});
const { busy, error, attempt } = useAttempt();

async function check(): Promise<void> {
  const found = await call<{ markers: { id: string; count: number }[] }>(
    'marker check', {}, { settings: await enter(place.value) },
  ).finally(() => void leave(place.value));
  counts.value = Object.fromEntries(found.markers.map(({ id, count }) => [id, count]));
  if (found.markers.length === 0) notify(t('notHere'));
}

async function add({ target }: { target: string }): Promise<void> {
  const { name, list } = marking.value ?? {};
  marking.value = undefined;
  await call('marker add', { name, list, selector: target }, { settings: await enter(place.value) }).finally(() => void leave(place.value));
  await reload();
}

async function update({ id, name, selector, matchType, listMode }: Marker): Promise<void> {
  await call('marker update', { marker: id, name, selector, match: matchType, list: listMode });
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
  <div class="row wrap">
    <UiButton kind="primary" icon="target" @click="marking = { name: '', list: false }">{{ t('mark') }}</UiButton>
    <UiButton v-if="markers?.length" @click="check">{{ t('check') }}</UiButton>
  </div>
  <UiError :error="unread" @retry="reload" />
  <ul v-if="markers?.length" class="card list">
    <li v-for="marker in markers" :key="marker.id" class="row">
      <div class="grow">
        <p class="row wrap">
          <b>{{ marker.name }}</b>
          <span v-if="marker.listMode" class="badge">{{ t('list') }}</span>
          <span
            v-if="marker.id in counts" class="badge" :class="counts[marker.id] ? 'good' : 'bad'"
          >{{ t('matches', { count: counts[marker.id] ?? 0 }) }}</span>
        </p>
        <p
          class="muted small"
        >{{ marker.origin }}{{ marker.matchType === 'host' ? '' : marker.path }} · <code>{{ marker.selector }}</code></p>
      </div>
      <UiButton kind="quiet" icon="edit" :label="t('editIt', { name: marker.name })" @click="edited = { ...marker }; error = undefined" />
      <UiButton kind="quiet" icon="trash" :label="t('deleteIt', { name: marker.name })" @click="remove(marker)" />
    </li>
  </ul>
  <UiEmpty v-else-if="markers" icon="marker" :title="t('none')" :text="t('noneText')" />
  <PickDialog v-if="marking?.picks" :title="marking.name" :list="marking.list" @close="marking = undefined" @picked="add" />
  <UiDialog v-else-if="marking" :title="t('mark')" :action="t('pick')" @close="marking = undefined" @submit="marking.picks = true">
    <UiField :label="t('name')"><input v-model="marking.name" required></UiField>
    <label class="row"><input v-model="marking.list" type="checkbox">{{ t('isList') }}</label>
  </UiDialog>
  <UiDialog
    v-if="edited" :title="t('edit')" :action="t('save')" :busy="busy" :error="error" @close="edited = undefined"
    @submit="attempt(() => update(edited!))"
  >
    <UiField :label="t('name')"><input v-model="edited.name" required></UiField>
    <UiField :label="t('selector')"><input v-model="edited.selector" class="code" required></UiField>
    <UiField :label="t('pages')">
      <select v-model="edited.matchType">
        <option v-for="match in ['exact', 'prefix', 'host'] as const" :key="match" :value="match">{{ t(match) }}</option>
      </select>
    </UiField>
    <label class="row"><input v-model="edited.listMode" type="checkbox">{{ t('isList') }}</label>
  </UiDialog>
</template>
