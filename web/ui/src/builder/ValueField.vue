<script setup lang="ts">
// A field for one value of the text. What it takes follows from a JSON schema's type, and any of them may be a reference.
import { computed, ref } from 'vue';
import { isCollection, type Node, Scalar } from 'yaml';
import { messageOf } from '../base/failures';
import UiField from '../base/UiField.vue';
import { words } from '../base/words';
import { shown, textNode, yamlNode } from './draft';

const props = defineProps<{ label: string; hint?: string; node: unknown; type?: string; choices?: string[]; placeholder?: string }>();
const emit = defineEmits<{ set: [node?: Node] }>();
const t = words({ unset: ['(not set)', '（未设置）'] });

const text = computed(() => shown(props.node));
const isYaml = computed(() => props.type === 'array' || props.type === 'object' || isCollection(props.node));
const options = computed(() => {
  const allowed = props.choices ?? (props.type === 'boolean' ? ['true', 'false'] : undefined);
  return allowed && !isYaml.value ? [...new Set([...allowed, text.value])].filter(Boolean) : undefined;
});
/** YAML is taken when the person leaves the field, and stays here while it has a mistake. */
const pending = ref<string>();
const mistake = ref<string>();

function set({ target }: Event): void {
  const { value } = target as HTMLInputElement;
  try {
    emit(
      'set',
      value === ''
        ? undefined
        : isYaml.value
          ? yamlNode(value)
          : (props.type ?? 'string') === 'string'
            ? textNode(value)
            : new Scalar(value),
    );
    [pending.value, mistake.value] = [undefined, undefined];
  } catch (thrown) {
    mistake.value = messageOf(thrown).split('\n')[0];
  }
}
</script>

<template>
  <UiField :label="label" :hint="mistake ?? hint" :class="{ mistaken: mistake }">
    <select v-if="options" :value="text" @change="set">
      <option value="">{{ t('unset') }}</option>
      <option v-for="option in options" :key="option">{{ option }}</option>
    </select>
    <textarea
      v-else-if="isYaml" class="code" rows="1" spellcheck="false" :value="pending ?? text" :aria-invalid="!!mistake"
      :placeholder="placeholder ?? (type === 'array' ? '[a, b]' : '{name: value}')"
      @input="pending = ($event.target as HTMLTextAreaElement).value" @change="set"
    />
    <textarea v-else rows="1" spellcheck="false" :value="text" :placeholder="placeholder" @input="set" @keydown.enter.exact.prevent />
  </UiField>
</template>

<style scoped>
textarea { field-sizing: content; resize: none; }
.mistaken :deep(p) { color: var(--color-danger); }
</style>
