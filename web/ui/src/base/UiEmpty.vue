<script setup lang="ts">
import type { Icon } from './icons';
import UiIcon from './UiIcon.vue';

defineProps<{ icon: Icon; title: string; text?: string }>();
</script>

<template>
  <div class="empty">
    <span class="emblem"><UiIcon :name="icon" /></span>
    <h2>{{ title }}</h2>
    <p v-if="text" class="muted">{{ text }}</p>
    <slot />
  </div>
</template>

<style scoped>
.empty {
  display: flex; flex-direction: column; align-items: center; gap: var(--space-3); width: 100%; max-width: 480px; margin-inline: auto;
  padding: var(--space-6) var(--space-4); text-align: center;
}
.emblem {
  display: flex; padding: var(--space-3); border-radius: 50%; background: var(--color-accent-wash); color: var(--color-accent);
  font-size: var(--text-heading);
}
</style>
