<script setup lang="ts">
// The visual editor's changes, until the person has said which project they belong to.
import { ref, useId } from 'vue';
import UiButton from '../base/UiButton.vue';
import UiError from '../base/UiError.vue';
import UiField from '../base/UiField.vue';
import { words } from '../base/words';
import { useAttempt } from '../client/loading';
import ChatChanges from './ChatChanges.vue';
import type { Changes } from './model';

const props = defineProps<{
  changes: Changes; usual: string; folders: string[]; send: (folder: string) => Promise<void>; discard: () => Promise<void>;
}>();
const t = words({
  folder: ['Project folder', '项目文件夹'],
  hint: ['Where the code of {site} is.', '{site} 的代码所在的位置。'],
  discard: ['Discard', '放弃'],
  apply: ['Send to the agent', '发送给智能体'],
});
const folder = ref(props.usual);
const listId = useId();
const { busy, error, attempt } = useAttempt();
</script>

<template>
  <form class="card stack" @submit.prevent="attempt(() => send(folder.trim()))">
    <ChatChanges :changes="changes" open />
    <p v-if="changes.note" class="clipped">{{ changes.note }}</p>
    <UiField :label="t('folder')" :hint="t('hint', { site: changes.site })">
      <input v-model="folder" class="code" required placeholder="~/projects/shop" :list="listId" spellcheck="false">
    </UiField>
    <datalist :id="listId"><option v-for="known in folders" :key="known" :value="known" /></datalist>
    <UiError :error="error" />
    <div class="row end">
      <UiButton @click="discard">{{ t('discard') }}</UiButton>
      <UiButton submit kind="primary" :busy="busy">{{ t('apply') }}</UiButton>
    </div>
  </form>
</template>
