<script setup lang="ts">
import { ref } from 'vue';
import { notify } from '../base/notices';
import UiDialog from '../base/UiDialog.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import { useAttempt } from '../client/loading';
import { useInspected } from './inspected';
import type { FlowSummary } from './model';

const props = defineProps<{ flow: FlowSummary }>();
const emit = defineEmits<{ close: [] }>();
const t = words({
  title: ['Publish {name} as a tool', '将 {name} 发布为工具'],
  text: [
    'Any agent with the flows toolset can then run this flow as it is now, with these grants, whatever else it was granted:',
    '发布后，任何拥有 flows 工具集的智能体都能以下列权限运行此流程的当前版本，无论它自己拥有什么权限：',
  ],
  publish: ['Publish', '发布'],
  anySite: ['Let agents choose the site too', '同时允许智能体指定网站'],
  published: ['Agents now have the tool {tool}.', '智能体现在可以使用工具 {tool}。'],
});
const { name } = props.flow;
const anySite = ref(false);
const inspection = useInspected(() => name);
const { busy, error, attempt } = useAttempt();

async function publish(): Promise<void> {
  notify(t('published', await call<{ tool: string }>('flow publish', { name, any_site: anySite.value })));
  emit('close');
}
</script>

<template>
  <UiDialog
    v-if="inspection" :title="t('title', { name })" :action="t('publish')" :busy="busy" :error="error ?? inspection.mistake"
    @close="emit('close')" @submit="attempt(publish)"
  >
    <p>{{ t('text') }}</p>
    <p class="row wrap"><span v-for="toolset in inspection.toolsets" :key="toolset" class="badge warn">{{ toolset }}</span></p>
    <label v-if="flow.variables?.includes('site')" class="row"><input v-model="anySite" type="checkbox">{{ t('anySite') }}</label>
  </UiDialog>
</template>
