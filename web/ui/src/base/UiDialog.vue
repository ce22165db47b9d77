<script setup lang="ts">
// Shown for as long as it is mounted. It is a form, so Enter submits it.
import { onBeforeUnmount, onMounted, shallowRef, useId, useTemplateRef, watch } from 'vue';
import { connection } from '../client/client';
import { confirmDiscarding } from './confirm';
import { notices } from './notices';
import UiButton from './UiButton.vue';
import UiError from './UiError.vue';
import { words } from './words';

const props = defineProps<{
  title: string;
  action?: string;
  danger?: boolean;
  busy?: boolean;
  error?: unknown;
  wide?: boolean;
  /** Closing it would lose work, so it asks first. */
  unsaved?: boolean;
}>();
const emit = defineEmits<{ close: []; submit: [] }>();
const t = words();
const id = useId();
const dialog = useTemplateRef<HTMLDialogElement>('dialog');

/** Without a connection its view is hidden, and a hidden modal dialog would block the page. */
function present(): void {
  if (!connection.ready) dialog.value?.close();
  else if (dialog.value?.isConnected && !dialog.value.open) dialog.value.showModal();
}
onMounted(present);
watch(() => connection.ready, present);
// Closing, unlike removing, gives the focus back.
onBeforeUnmount(() => dialog.value?.close());

// The notices lie behind the backdrop.
const noticed = shallowRef<string>();
watch(() => notices.at(-1), latest => { noticed.value = latest?.failed ? latest.text : undefined; });

async function close(): Promise<void> {
  if (!props.unsaved || await confirmDiscarding()) emit('close');
}

/** The key is taken here, since a browser lets no page refuse a second cancel event. */
async function escape(event: KeyboardEvent): Promise<void> {
  event.stopPropagation();
  if (event.isComposing) return;
  event.preventDefault();
  await close();
}
</script>

<template>
  <dialog ref="dialog" :class="{ wide }" :aria-labelledby="id" @keydown.esc="escape" @cancel.self.prevent="close" @close.self="present">
    <form class="stack" @submit.prevent.stop="emit('submit')">
      <h2 :id="id">{{ title }}</h2>
      <slot />
      <UiError :error="error ?? noticed" />
      <div class="row end">
        <UiButton @click="close">{{ t(action ? 'cancel' : 'close') }}</UiButton>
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
