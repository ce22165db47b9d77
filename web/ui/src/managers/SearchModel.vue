<script setup lang="ts">
import { watch } from 'vue';
import { useRepeated } from '../base/timing';
import UiButton from '../base/UiButton.vue';
import UiError from '../base/UiError.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import { useLoaded } from '../client/loading';
import { progress, pull, pulling, stopPulling } from './modelDownload';

const t = words({
  title: ['Model', '模型'],
  absent: ['Not downloaded', '未下载'],
  loading: ['Loading', '加载中'],
  ready: ['Ready', '就绪'],
  error: ['Cannot be used', '无法使用'],
  keywords: [
    'Without it, search matches keywords only. It comes from Hugging Face, and then runs on this machine.',
    '没有模型时，搜索只匹配关键词。模型从 Hugging Face 下载，之后在本机运行。',
  ],
  pull: ['Download the model', '下载模型'],
  progress: ['{done} of {total} MB', '{done} / {total} MB'],
});
const tones = { absent: 'warn', loading: 'info', ready: 'good', error: 'bad' };

const {
  value: status, error: unread, reload,
} = useLoaded(() => call<{ model: string; state: keyof typeof tones; problem?: string }>('model status', { wait: false }));
useRepeated(1000, () => status.value?.state === 'loading' && reload());

const { busy, error } = pulling;
watch(busy, reload);
const megabytes = (bytes = 0) => Math.round(bytes / 1e6);
</script>

<template>
  <section class="card stack">
    <div class="row">
      <h2>{{ t('title') }}</h2>
      <span v-if="status" class="badge" :class="tones[status.state]" role="status">{{ t(status.state) }}</span>
    </div>
    <p class="code">{{ status?.model }}</p>
    <UiError :error="error ?? unread ?? (status?.state === 'error' && status.problem)" />
    <div v-if="busy" class="row">
      <progress class="grow" :value="progress?.done" :max="progress?.total" :aria-label="t('pull')" />
      <span class="muted small">{{ t('progress', { done: megabytes(progress?.done), total: megabytes(progress?.total) }) }}</span>
      <UiButton @click="stopPulling">{{ t('cancel') }}</UiButton>
    </div>
    <template v-else-if="status?.state === 'absent' || status?.state === 'error'">
      <p class="muted">{{ t('keywords') }}</p>
      <div><UiButton icon="download" @click="pull">{{ t('pull') }}</UiButton></div>
    </template>
  </section>
</template>
