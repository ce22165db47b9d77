<script setup lang="ts">
// Shown for as long as it is mounted. It is a form, so Enter submits it.
import { onBeforeUnmount, onMounted, useId, useTemplateRef } from 'vue';
import UiButton from './UiButton.vue';
import UiError from './UiError.vue';
import { words } from './words';

defineProps<{ title: string; action?: string; danger?: boolean; busy?: boolean; error?: unknown; wide?: boolean }>();
const emit = defineEmits<{ close: []; submit: [] }>();
const t = words();
const id = useId();
const dialog = useTemplateRef<HTMLDialogElement>('dialog');
onMounted(() => dialog.value?.showModal());
// Closing, unlike removing, gives the focus back.
onBeforeUnmount(() => dialog.value?.close());
</script>

<template>
  <dialog ref="dialog" :class="{ wide }" :aria-labelledby="id" @cancel.self.prevent="emit('close')">
    <form class="stack" @submit.prevent.stop="emit('submit')">
      <h2 :id="id">{{ title }}</h2>
      <slot />
      <UiError :error="error" />
      <div class="row end">
        <UiButton @click="emit('close')">{{ t(action ? 'cancel' : 'close') }}</UiButton>
        <UiButton v-if="action" submit :kind="danger ? 'danger' : 'primary'" :busy="busy">{{ action }}</UiButton>
      </div>
    </form>
  </dialog>
</template>

<style scoped>
dialog {
  width: 460px; max-width: calc(100vw - var(--space-5)); margin: auto; padding: var(--space-4);
  border: 1px solid var(--color-border); border-radius: var(--radius-card); background: var(--color-surface); color: inherit;
  box-shadow: var(--shadow);
}
dialog.wide { width: 960px; }
dialog::backdrop { background: var(--color-backdrop); }
</style>
