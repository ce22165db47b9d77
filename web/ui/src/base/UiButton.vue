<script setup lang="ts">
import { ref } from 'vue';
import type { Icon } from './icons';
import UiIcon from './UiIcon.vue';

const props = defineProps<{
  kind?: 'primary' | 'danger' | 'quiet';
  icon?: Icon;
  /** The name of a button that shows only its icon. */
  label?: string;
  submit?: boolean;
  busy?: boolean;
  /** Each of several quick clicks counts, as for Undo. */
  repeats?: boolean;
  /** While a handler's promise is pending, the button shows that and takes no second click. */
  onClick?: (event: MouseEvent) => unknown;
}>();

const working = ref(false);

async function press(event: MouseEvent): Promise<void> {
  // The second click of a double click would land on what the first has made of the button: Resume for Pause, or the next request.
  if (working.value || event.detail > 1 && !props.repeats) {
    event.preventDefault();
    return;
  }
  working.value = true;
  try {
    await props.onClick?.(event);
  } finally {
    working.value = false;
  }
}
</script>

<template>
  <button
    :type="submit ? 'submit' : 'button'" class="button" :class="[kind, { bare: label }]" :aria-label="label" :title="label"
    :aria-busy="busy || working" @click="press"
  >
    <UiIcon v-if="icon" :name="icon" />
    <slot />
  </button>
</template>
