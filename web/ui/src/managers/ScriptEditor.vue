<script setup lang="ts">
import { computed, reactive, watch } from 'vue';
import { callAndNotify } from '../base/notices';
import UiDialog from '../base/UiDialog.vue';
import UiField from '../base/UiField.vue';
import { useUnsaved } from '../base/unsaved';
import { words } from '../base/words';
import { call } from '../client/client';
import { useAttempt, useLoaded } from '../client/loading';
import { type Script, scriptDraftKey, type ScriptForm, unsavedScript } from './userscripts';

const props = defineProps<{ id?: string }>();
const emit = defineEmits<{ close: [] }>();
const t = words({
  create: ['New userscript', '新建用户脚本'],
  change: ['Edit the userscript', '编辑用户脚本'],
  source: ['JavaScript or CSS', 'JavaScript 或 CSS'],
  sourceHint: ['A Tampermonkey header fills in what you leave empty.', '留空的项目会从 Tampermonkey 头部读取。'],
  matches: ['Pages', '适用页面'],
  excludes: ['Except', '排除页面'],
  patterns: ['Match patterns, one a line.', '匹配模式，每行一个。'],
  kind: ['Language', '语言'],
  runAt: ['Runs at', '运行时机'],
  world: ['World', '运行环境'],
  saved: ['Saved. Open pages follow when they load again.', '已保存。已打开的页面重新加载后生效。'],
  auto: ['As usual', '默认'],
});

const blank: ScriptForm = { name: '', script: '', kind: '', matches: '', excludes: '', runAt: '', world: '' };
const restored = unsavedScript()?.form;
const form = reactive({ ...blank, ...restored });
const { value: stored, error: unread } = useLoaded(async () => {
  if (!props.id) return blank;
  const { name, script, matches, excludes, runAt, world } = await call<Script>('userscript get', { id: props.id });
  return { name, script, kind: '', runAt, world, matches: matches.join('\n'), excludes: excludes.join('\n') };
});
watch(stored, loaded => Object.assign(form, restored ?? loaded), { flush: 'sync' });
const changed = computed(() => (Object.keys(form) as (keyof ScriptForm)[]).filter(key => form[key] !== (stored.value ?? blank)[key]));
useUnsaved(scriptDraftKey, () => changed.value.length > 0
  ? { file: `${form.name || 'script'}.user.js`, text: form.script, state: { id: props.id, form: { ...form } } }
  : undefined);
const { busy, error, attempt } = useAttempt();

async function save(): Promise<void> {
  // Only what was changed is sent, so that the source's header decides the rest.
  const fields = Object.fromEntries(
    changed.value.map(key => [key, key === 'matches' || key === 'excludes' ? form[key].split(/\s+/).filter(Boolean) : form[key]]),
  );
  await callAndNotify(props.id ? 'userscript update' : 'userscript create', { id: props.id, ...fields }, () => t('saved'));
  emit('close');
}
</script>

<template>
  <UiDialog
    wide :title="t(id ? 'change' : 'create')" :action="stored && t('save')" :busy="busy" :error="error ?? unread"
    :unsaved="changed.length > 0" @close="emit('close')" @submit="attempt(save)"
  >
    <template v-if="stored">
      <UiField :label="t('name')"><input v-model="form.name"></UiField>
      <UiField :label="t('source')" :hint="t('sourceHint')">
        <textarea v-model="form.script" class="code" rows="10" spellcheck="false" required />
      </UiField>
      <div class="beside">
        <UiField :label="t('matches')" :hint="t('patterns')">
          <textarea v-model="form.matches" class="code" rows="2" placeholder="https://shop.example/*" />
        </UiField>
        <UiField :label="t('excludes')"><textarea v-model="form.excludes" class="code" rows="2" /></UiField>
      </div>
      <div class="row">
        <UiField class="grow" :label="t('kind')">
          <select v-model="form.kind">
            <option value="">{{ t('auto') }}</option>
            <option value="js">JavaScript</option>
            <option value="css">CSS</option>
          </select>
        </UiField>
        <UiField class="grow" :label="t('runAt')">
          <select v-model="form.runAt">
            <option v-if="!id" value="">{{ t('auto') }}</option>
            <option v-for="when in ['document_start', 'document_end', 'document_idle']" :key="when">{{ when }}</option>
          </select>
        </UiField>
        <UiField class="grow" :label="t('world')">
          <select v-model="form.world">
            <option v-if="!id" value="">{{ t('auto') }}</option>
            <option>ISOLATED</option>
            <option>MAIN</option>
          </select>
        </UiField>
      </div>
    </template>
  </UiDialog>
</template>
