<script setup lang="ts">
import { download } from '../base/files';
import UiButton from '../base/UiButton.vue';
import UiEmpty from '../base/UiEmpty.vue';
import UiField from '../base/UiField.vue';
import { unsavedWork } from '../base/unsaved';
import { words } from '../base/words';
import { connect, inExtension } from '../client/client';
import type { Loss } from '../client/transport';

defineProps<{ loss: Loss }>();
const t = words({
  link: ['This tab needs a new link', '此标签页需要新的链接'],
  linkText: ['A link works once, in one tab, within five minutes. Get another with:', '链接只能在五分钟内、在一个标签页中使用一次。获取新链接：'],
  stopped: ['deckhand has stopped', 'deckhand 已停止'],
  stoppedText: ['Start it again, with a new link:', '重新启动并获取新链接：'],
  host: ['The extension cannot reach deckhand', '扩展无法连接 deckhand'],
  hostText: ['Run this in a terminal, then try again:', '请在终端运行以下命令，然后重试：'],
  unsaved: ['Not saved: {file}', '未保存：{file}'],
  download: ['Download {file}', '下载 {file}'],
});
</script>

<template>
  <UiEmpty icon="alert" :title="t(loss.kind)" role="alert">
    <template v-if="!inExtension || loss.kind === 'host'">
      <p class="muted">{{ t(`${loss.kind}Text`) }}</p>
      <pre>{{ inExtension ? 'deckhand extension install' : 'deckhand ui' }}</pre>
    </template>
    <p v-if="loss.detail" class="muted small">{{ loss.detail }}</p>
    <UiButton v-if="loss.kind !== 'link'" kind="primary" @click="connect">{{ t('retry') }}</UiButton>
  </UiEmpty>
  <section v-for="[key, { file, text }] in unsavedWork" :key="key" class="page">
    <UiField :label="t('unsaved', { file })"><textarea class="code" rows="8" readonly :value="text" /></UiField>
    <div><UiButton icon="download" @click="download(file, text)">{{ t('download', { file }) }}</UiButton></div>
  </section>
</template>

<style scoped>
.page { width: 100%; max-width: 720px; padding-top: 0; }
</style>
