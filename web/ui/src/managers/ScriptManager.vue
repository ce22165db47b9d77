<script setup lang="ts">
import { shallowRef, watch } from 'vue';
import { confirm } from '../base/confirm';
import { download } from '../base/files';
import UiButton from '../base/UiButton.vue';
import UiEmpty from '../base/UiEmpty.vue';
import UiError from '../base/UiError.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import { useLoaded } from '../client/loading';
import { approvals } from '../live/approvals';
import ScriptEditor from './ScriptEditor.vue';
import ScriptReview from './ScriptReview.vue';
import { type ScriptSummary, unsavedScript } from './userscripts';

const t = words({
  create: ['New userscript', '新建用户脚本'],
  stopAll: ['Stop all', '全部停用'],
  stopped: ['All userscripts are stopped.', '所有用户脚本均已停用。'],
  startAll: ['Let them run again', '恢复运行'],
  none: ['No userscripts', '没有用户脚本'],
  noneText: [
    'A userscript is JavaScript or CSS that runs in the pages which it matches. One that an agent writes waits here for your approval.',
    '用户脚本是在匹配页面中运行的 JavaScript 或 CSS。智能体编写的脚本会在这里等待你批准。',
  ],
  enabled: ['On', '已启用'],
  disabled: ['Off', '已停用'],
  pending: ['Needs approval', '待批准'],
  transient: ['Not kept', '临时'],
  review: ['Review', '审阅'],
  enable: ['Turn on', '启用'],
  disable: ['Turn off', '停用'],
  editIt: ['Edit {name}', '编辑 {name}'],
  export: ['Export {name}', '导出 {name}'],
  deleteIt: ['Delete {name}', '删除 {name}'],
});
const tones = { enabled: 'good', disabled: '', pending: 'warn', transient: '' };

const { value: library, error, reload } = useLoaded(() => call<{ off: boolean; items: ScriptSummary[] }>('userscript list'));
watch(approvals, reload);
const restored = unsavedScript();
const dialog = shallowRef<{ edit?: string; review?: string } | undefined>(restored && { edit: restored.id });

async function order(verb: string, id?: string): Promise<void> {
  await call(`userscript ${verb}`, { id }).finally(reload);
}

async function closed(): Promise<void> {
  dialog.value = undefined;
  await reload();
}

async function save({ id, name, sourceType }: ScriptSummary): Promise<void> {
  download(`${name}.user.${sourceType}`, (await call<{ data: string }>('userscript export', { id })).data);
}

async function remove({ id, name }: ScriptSummary): Promise<void> {
  if (await confirm({ title: t('deleteIt', { name }), action: t('delete'), danger: true })) await order('remove', id);
}
</script>

<template>
  <div class="row">
    <UiButton kind="primary" icon="plus" @click="dialog = {}">{{ t('create') }}</UiButton>
    <UiButton v-if="library?.items.length && !library.off" icon="pause" @click="order('off')">{{ t('stopAll') }}</UiButton>
  </div>
  <UiError :error="error" @retry="reload" />
  <div v-if="library?.off" class="banner warn">
    <p class="grow">{{ t('stopped') }}</p>
    <UiButton @click="order('on')">{{ t('startAll') }}</UiButton>
  </div>
  <ul v-if="library?.items.length" class="card list">
    <li v-for="script in library.items" :key="script.id" class="item">
      <div>
        <p class="row"><b>{{ script.name }}</b><span class="badge" :class="tones[script.status]">{{ t(script.status) }}</span></p>
        <p
          class="muted small"
        >{{ [script.description, script.sourceType.toUpperCase(), script.matches.join(' ')].filter(Boolean).join(' · ') }}</p>
      </div>
      <div class="row">
        <UiButton v-if="script.status === 'pending'" kind="primary" @click="dialog = { review: script.id }">{{ t('review') }}</UiButton>
        <UiButton
          @click="order(script.status === 'disabled' ? 'enable' : 'disable', script.id)"
        >{{ t(script.status === 'disabled' ? 'enable' : 'disable') }}</UiButton>
        <UiButton kind="quiet" icon="edit" :label="t('editIt', { name: script.name })" @click="dialog = { edit: script.id }" />
        <UiButton kind="quiet" icon="download" :label="t('export', { name: script.name })" @click="save(script)" />
        <UiButton kind="quiet" icon="trash" :label="t('deleteIt', { name: script.name })" @click="remove(script)" />
      </div>
    </li>
  </ul>
  <UiEmpty v-else-if="library" icon="code" :title="t('none')" :text="t('noneText')" />
  <ScriptReview v-if="dialog?.review" :id="dialog.review" @close="closed" />
  <ScriptEditor v-else-if="dialog" :id="dialog.edit" @close="closed" />
</template>
