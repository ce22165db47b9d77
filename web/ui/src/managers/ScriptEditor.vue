<script setup lang="ts">
import { reactive, watch } from 'vue';
import { notify } from '../base/notices';
import UiDialog from '../base/UiDialog.vue';
import UiField from '../base/UiField.vue';
import { words } from '../base/words';
import { call, CommandError, request } from '../client/client';
import { useAttempt, useLoaded } from '../client/loading';
import type { Script } from './userscripts';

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
  runAt: ['Runs at', '运行时机'],
  world: ['World', '运行环境'],
  auto: ['As usual', '默认'],
});

const blank = { name: '', script: '', matches: '', excludes: '', runAt: '', world: '' };
const form = reactive({ ...blank });
const { value: stored, error: unread } = useLoaded(async () => {
  if (!props.id) return blank;
  const { name, script, matches, excludes, runAt, world } = await call<Script>('userscript get', { id: props.id });
  return { name, script, runAt, world, matches: matches.join('\n'), excludes: excludes.join('\n') };
});
watch(stored, loaded => Object.assign(form, loaded));
const { busy, error, attempt } = useAttempt();

async function save(): Promise<void> {
  // Only what was changed is sent, so that the source's header decides the rest.
  const changed = (Object.keys(form) as (keyof typeof form)[]).filter(key => form[key] !== stored.value?.[key]);
  const fields = Object.fromEntries(
    changed.map(key => [key, key === 'matches' || key === 'excludes' ? form[key].split(/\s+/).filter(Boolean) : form[key]]),
  );
  const reply = await request(props.id ? 'userscript update' : 'userscript create', { id: props.id, ...fields });
  if (reply.error) throw new CommandError(reply.error.code, reply.error.message);
  notify(reply.text);
  emit('close');
}
</script>

<template>
  <UiDialog
    wide :title="t(id ? 'change' : 'create')" :action="stored && t('save')" :busy="busy" :error="error ?? unread" @close="emit('close')"
    @submit="attempt(save)"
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
