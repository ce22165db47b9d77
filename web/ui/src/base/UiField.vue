<script setup lang="ts">
defineProps<{ label: string; hint?: string }>();
</script>

<template>
  <div class="field">
    <label><span>{{ label }}</span><slot /></label>
    <p v-if="hint" class="muted small">{{ hint }}</p>
  </div>
</template>

<style>
.field, .field > label { display: grid; grid-template-columns: minmax(0, 1fr); gap: var(--space-1); align-content: start; }
.field > label > span:first-child { font-size: var(--text-small); font-weight: 600; }
</style>
