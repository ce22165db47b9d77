<script setup lang="ts">
// A condition with one part gets a choice and a text. Any other is edited as YAML.
import { computed, ref } from 'vue';
import { isMap, isScalar, type Node, YAMLMap } from 'yaml';
import UiField from '../base/UiField.vue';
import { words } from '../base/words';
import { shown, textNode } from './draft';
import ValueField from './ValueField.vue';

const props = defineProps<{ label: string; node: unknown; required?: boolean }>();
const emit = defineEmits<{ set: [node?: Node] }>();
const t = words({
  none: ['(no condition)', '（无条件）'],
  text: ['The page has the text', '页面包含文本'],
  message: ['A line begins with', '某行开头为'],
  visible: ['An element is visible', '元素可见'],
  hidden: ['An element is hidden', '元素隐藏'],
  url: ['The address holds', '地址包含'],
  path: ['The path is', '路径为'],
  value: ['A value is true, or not empty', '值为真或非空'],
  other: ['Something else, as YAML', '其他（YAML）'],
});
const kinds = ['text', 'message', 'visible', 'hidden', 'url', 'path', 'value'] as const;

const asYaml = ref(false);
const only = computed(() => {
  const [pair, ...more] = isMap(props.node) ? props.node.items : [];
  const kind = kinds.find(one => one === shown(pair?.key));
  return kind && more.length === 0 && isScalar(pair?.value) ? { kind, text: shown(pair.value) } : undefined;
});
const kind = computed(() => asYaml.value ? 'other' : only.value?.kind ?? (props.node ? 'other' : ''));
const valueOf = ({ target }: Event) => (target as HTMLInputElement).value;

function set(chosen: string, text: string): void {
  asYaml.value = chosen === 'other';
  if (asYaml.value) return;
  const condition = Object.assign(new YAMLMap(), { flow: true });
  condition.set(chosen, textNode(text));
  emit('set', chosen ? condition : undefined);
}
</script>

<template>
  <div class="stack tight">
    <UiField :label="label">
      <select :value="kind" @change="set(valueOf($event), only?.text ?? '')">
        <option v-if="!required" value="">{{ t('none') }}</option>
        <option v-for="one in [...kinds, 'other'] as const" :key="one" :value="one">{{ t(one) }}</option>
      </select>
    </UiField>
    <ValueField
      v-if="kind === 'other'" label="YAML" :node="node" type="object" placeholder="{not: {text: Sold out}}" @set="emit('set', $event)"
    />
    <input v-else-if="only" :value="only.text" :aria-label="`${label}: ${t(only.kind)}`" @input="set(only.kind, valueOf($event))">
  </div>
</template>
