<script setup lang="ts">
// A described target, with a field for each of its traits.
import { computed, shallowReactive } from 'vue';
import type { Node, YAMLMap } from 'yaml';
import UiField from '../base/UiField.vue';
import { words } from '../base/words';
import { shown } from './draft';
import ValueField from './ValueField.vue';

const props = defineProps<{ label: string; target: YAMLMap }>();
const emit = defineEmits<{ set: [trait: string, node?: Node] }>();
const traits = {
  role: ['Role', '角色'],
  name: ['Its name or text', '名称或文本'],
  words: ['Words to click on', '要点击的文字'],
  within: ['In the row or card with', '所在行或卡片包含'],
  column: ['That text’s column', '该文本所在列'],
  cell: ['In the column', '所在列'],
  under: ['Under the heading', '所在标题'],
  near: ['Near the text', '附近的文本'],
  test_id: ['Test id', '测试 id'],
  id: ['id attribute', 'id 属性'],
  field: ['Form field’s name', '表单字段名'],
  href: ['Link’s address', '链接地址'],
  placeholder: ['Placeholder', '占位文本'],
  css: ['CSS selector', 'CSS 选择器'],
  frame: ['In the frame', '所在框架'],
  exact: ['Only with this very name', '名称必须完全一致'],
  not: ['Names of other elements', '其他元素的名称'],
  among: ['Elements that are alike', '相同元素的数量'],
} as const;
const t = words({
  ...traits,
  hint: ['Described in several ways, so that it is found again after the page changes.', '以多种方式描述，页面变化后仍能找到。'],
  more: ['Describe it further', '补充描述'],
});
const types: Record<string, string | undefined> = { exact: 'boolean', not: 'array', among: 'integer' };
const known = Object.keys(traits) as (keyof typeof traits)[];

/** A field stays while it is emptied to be typed in anew. */
const kept = shallowReactive(new Set<string>());
const written = computed(() => props.target.items.map(({ key }) => shown(key)));
const listed = computed(() =>
  [...new Set([...known, ...written.value])].filter(trait => written.value.includes(trait) || kept.has(trait)));
const titleOf = (trait: string) => trait in traits ? t(trait as keyof typeof traits) : trait;

function set(trait: string, node?: Node): void {
  kept.add(trait);
  emit('set', trait, node);
}

function add({ target }: Event): void {
  const select = target as HTMLSelectElement;
  kept.add(select.value);
  select.value = '';
}
</script>

<template>
  <fieldset class="stack">
    <legend class="small">{{ label }}</legend>
    <p class="muted small">{{ t('hint') }}</p>
    <ValueField
      v-for="trait in listed" :key="trait" :label="titleOf(trait)" :type="types[trait]" :node="target.get(trait, true)"
      @set="set(trait, $event)"
    />
    <UiField :label="t('more')">
      <select @change="add">
        <option value="" />
        <option v-for="trait in known.filter(one => !listed.includes(one))" :key="trait" :value="trait">{{ t(trait) }}</option>
      </select>
    </UiField>
    <slot />
  </fieldset>
</template>

<style scoped>
fieldset {
  gap: var(--space-2); min-width: 0; padding: var(--space-2); border: 1px solid var(--color-border); border-radius: var(--radius-control);
}
legend { padding-inline: var(--space-1); font-weight: 600; }
</style>
