<script setup lang="ts">
import { words } from '../base/words';
import type { Status } from './model';

defineProps<{ status: Status }>();
const t = words({
  running: ['Running', '运行中'],
  succeeded: ['Succeeded', '成功'],
  failed: ['Failed', '失败'],
  interrupted: ['Interrupted', '已中断'],
  retried: ['Retried', '已重试'],
  skipped: ['Skipped', '已跳过'],
  unknown: ['May have happened', '可能已生效'],
  stopped: ['Stopped', '已停止'],
});
const tones = {
  running: 'info', succeeded: 'good', failed: 'bad', interrupted: 'warn', retried: 'warn', unknown: 'warn', skipped: '', stopped: '',
};
</script>

<template>
  <span class="badge" :class="tones[status]">{{ t(status) }}</span>
</template>
