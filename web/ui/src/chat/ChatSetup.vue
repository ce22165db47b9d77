<script setup lang="ts">
import { ref, useId } from 'vue';
import UiDialog from '../base/UiDialog.vue';
import UiField from '../base/UiField.vue';
import { words } from '../base/words';
import type { Engine, Setup } from './model';

const props = defineProps<{ setup: Setup; engines: Engine[]; folders: string[]; begun: boolean }>();
const emit = defineEmits<{ close: []; chosen: [Setup] }>();
const t = words({
  title: ['This conversation', '本次对话'],
  engine: ['Engine', '引擎'],
  absent: ['{title} (not installed)', '{title}（未安装）'],
  model: ['Model', '模型'],
  usual: ["The engine's own", '引擎默认'],
  folder: ['Project folder', '项目文件夹'],
  folderHint: ['With one, the agent can also read and edit files, and run commands.', '指定后，智能体还可以读取、编辑文件并运行命令。'],
  begun: ['A conversation keeps its engine and folder. Other changes hold from the next message.', '对话开始后不能更换引擎和文件夹，其他更改从下一条消息起生效。'],
  permissions: ['Permissions', '权限'],
  ask: ['Ask before each change', '每次更改前询问'],
  edits: ["Ask, except for edits to the project's files", '除编辑项目文件外均询问'],
  read: ['Only read', '只读'],
  all: ['Never ask', '从不询问'],
  risk: ['Any page that the agent reads could then talk it into acting as you.', '这样一来，智能体读到的任何页面都可能诱使它以你的身份行事。'],
  more: ['Tools and options', '工具与选项'],
  toolsets: ["deckhand's toolsets", 'deckhand 工具集'],
  engineTools: ["Also the engine's own tools, settings and MCP servers", '同时启用引擎自带的工具、设置和 MCP 服务器'],
  options: ["The engine's own options", '引擎自身的选项'],
  optionsHint: [
    "One NAME=VALUE a line: Claude Code's flags, or the keys of Codex's config.toml.",
    '每行一个“名称=值”：Claude Code 的命令行选项，或 Codex config.toml 中的键。',
  ],
});
const made = ref({ ...props.setup });
const toolsets = ref(props.setup.toolsets.join(', '));
const options = ref(props.setup.options.join('\n'));
const listId = useId();

function submit(): void {
  const { model, folder } = made.value;
  emit('chosen', {
    ...made.value, model: model.trim(), folder: folder.trim(), toolsets: toolsets.value.split(/[\s,]+/).filter(Boolean),
    options: options.value.split('\n').filter(line => line.trim()),
  });
}
</script>

<template>
  <UiDialog :title="t('title')" :action="t('save')" @close="emit('close')" @submit="submit">
    <div class="row">
      <UiField class="grow" :label="t('engine')">
        <select v-model="made.engine" :disabled="begun">
          <option
            v-for="{ name, title, program } in engines" :key="name" :value="name" :disabled="!program"
          >{{ program ? title : t('absent', { title }) }}</option>
        </select>
      </UiField>
      <UiField class="grow" :label="t('model')"><input v-model="made.model" :placeholder="t('usual')" spellcheck="false"></UiField>
    </div>
    <UiField :label="t('folder')" :hint="t(begun ? 'begun' : 'folderHint')">
      <input
        v-model="made.folder" class="code" :disabled="begun" :placeholder="begun ? '' : '~/projects/shop'" :list="listId" spellcheck="false"
      >
    </UiField>
    <datalist :id="listId"><option v-for="known in folders" :key="known" :value="known" /></datalist>
    <UiField :label="t('permissions')">
      <select v-model="made.permissions">
        <option v-for="choice in ['ask', 'edits', 'read', 'all'] as const" :key="choice" :value="choice">{{ t(choice) }}</option>
      </select>
    </UiField>
    <p v-if="made.permissions === 'all'" class="banner warn small">{{ t('risk') }}</p>
    <details>
      <summary>{{ t('more') }}</summary>
      <div class="more stack">
        <UiField :label="t('toolsets')"><input v-model="toolsets" class="code" spellcheck="false"></UiField>
        <label class="row"><input v-model="made.engine_tools" type="checkbox">{{ t('engineTools') }}</label>
        <UiField :label="t('options')" :hint="t('optionsHint')">
          <textarea
            v-model="options" class="code" rows="2" :placeholder="made.engine === 'codex' ? 'model_reasoning_effort=high' : 'effort=high'"
            spellcheck="false"
          />
        </UiField>
      </div>
    </details>
  </UiDialog>
</template>

<style scoped>
.more { margin-top: var(--space-3); }
:disabled { color: var(--color-muted); }
</style>
