<script setup lang="ts">
import UiError from '../base/UiError.vue';
import { call } from '../client/client';
import { useLoaded } from '../client/loading';
import type { Command } from './catalogue';
import FlowEditor from './FlowEditor.vue';

const props = defineProps<{ name?: string; line: number }>();
const { value: loaded, error, reload } = useLoaded(async () => {
  const [commands, { yaml }] = await Promise.all([
    call<Command[]>('flow steps'),
    props.name ? call<{ yaml: string }>('flow show', { name: props.name }) : { yaml: 'version: 1\nsteps: []\n' },
  ]);
  return { commands, yaml };
});
</script>

<template>
  <FlowEditor v-if="loaded" :name="name" :line="line" :stored="loaded.yaml" :commands="loaded.commands" />
  <div v-else class="page"><UiError :error="error" @retry="reload" /></div>
</template>
