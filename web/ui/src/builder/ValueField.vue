<script setup lang="ts">
// A field for one value of the text. What it takes follows from a JSON schema's type, and any of them may be a reference.
import { computed, ref, useTemplateRef, watch } from 'vue';
import { isCollection, type Node, Scalar } from 'yaml';
import { messageOf } from '../base/failures';
import UiField from '../base/UiField.vue';
import { words } from '../base/words';
import { shown, textNode, yamlNode } from './draft';
import { useField } from './fields';

const props = defineProps<{ label: string; hint?: string; node: unknown; type?: string; choices?: string[]; placeholder?: string }>();
const emit = defineEmits<{ set: [node?: Node] }>();
const t = words({
  unset: ['(not set)', '（未设置）'],
  notYaml: ['This is not YAML: {problem}', '这不是有效的 YAML：{problem}'],
  quotes: [
    'This is not YAML. Inside [ ] or { }, a variable needs quotes, as in "${name}".',
    '这不是有效的 YAML。在 [ ] 或 { } 中，变量需要加引号，如 "${name}"。',
  ],
});

const text = computed(() => shown(props.node));
const isYaml = computed(() => props.type === 'array' || props.type === 'object' || isCollection(props.node));
const options = computed(() => {
  const allowed = props.choices ?? (props.type === 'boolean' ? ['true', 'false'] : undefined);
  return allowed && !isYaml.value ? [...new Set([...allowed, text.value])].filter(Boolean) : undefined;
});
/** YAML is taken when the person leaves the field, and stays here while it has a mistake. */
const pending = ref<string>();
const mistake = ref<string>();
const yamlField = useTemplateRef<HTMLElement>('yaml');
watch(text, () => { [pending.value, mistake.value] = [undefined, undefined]; });

function nodeFor(value: string): Node | undefined {
  if (value === '') return undefined;
  if (isYaml.value) return yamlNode(value);
  return (props.type ?? 'string') === 'string' ? textNode(value) : new Scalar(value);
}

function take(value: string): void {
  try {
    emit('set', nodeFor(value));
    [pending.value, mistake.value] = [undefined, undefined];
  } catch (thrown) {
    mistake.value = /[^"']\$\{/.test(value) ? t('quotes') : t('notYaml', { problem: messageOf(thrown).replace(/:?\n.*/s, '') });
  }
}

const set = ({ target }: Event) => { take((target as HTMLInputElement).value); };

useField({
  pending,
  commit() {
    if (pending.value !== undefined) take(pending.value);
    if (!mistake.value) return true;
    yamlField.value?.closest('details')?.setAttribute('open', '');
    yamlField.value?.focus();
    return false;
  },
});
</script>

<template>
  <UiField :label="label" :hint="mistake ?? hint" :class="{ mistaken: mistake }">
    <select v-if="options" :value="text" @change="set">
      <option value="">{{ t('unset') }}</option>
      <option v-for="option in options" :key="option">{{ option }}</option>
    </select>
    <textarea
      v-else-if="isYaml" ref="yaml" class="code" rows="1" spellcheck="false" :value="pending ?? text" :aria-invalid="!!mistake"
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
