<script setup lang="ts">
import { messageOf } from './failures';
import UiButton from './UiButton.vue';
import UiIcon from './UiIcon.vue';
import { words } from './words';

defineProps<{ error: unknown; onRetry?: () => unknown }>();
const t = words();
</script>

<template>
  <div v-if="error" class="banner bad" role="alert">
    <UiIcon name="alert" />
    <p class="grow lines">{{ messageOf(error) }}</p>
    <UiButton v-if="onRetry" @click="onRetry">{{ t('retry') }}</UiButton>
  </div>
</template>
