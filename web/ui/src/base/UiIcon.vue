<script setup lang="ts">
import { type Icon, icons } from './icons';

defineProps<{ name: Icon }>();
</script>

<template>
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path :d="icons[name]" /></svg>
</template>

<style>
.icon {
  flex: none; width: 1.15em; height: 1.15em; fill: none; stroke: currentcolor; stroke-width: 1.9; stroke-linecap: round;
  stroke-linejoin: round;
}
</style>
