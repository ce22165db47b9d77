<script setup lang="ts">
// The parts of a view, each with an address of its own: #/VIEW/PART.
import { href } from './route';

defineProps<{ view: string; label: string; parts: Record<string, string>; current: string }>();
</script>

<template>
  <nav class="tabs" :aria-label="label">
    <a
      v-for="(title, part) in parts" :key="part" :href="href(view, part)" :aria-current="part === current ? 'page' : undefined"
    >{{ title }}</a>
  </nav>
</template>
