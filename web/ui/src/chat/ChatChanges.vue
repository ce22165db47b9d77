<script setup lang="ts">
import { words } from '../base/words';
import type { Change, Changes } from './model';

defineProps<{ changes: Changes }>();
const t = words({
  edited: ['{n} {n|element|elements} from the visual editor', '来自可视化编辑器的 {n} 个元素'], text: ['text', '文本'], classes: ['classes', '类名'],
});

function linesOf({ texts = [], classes, styles = [] }: Changes['report']['elements'][number]): Change[] {
  return [...texts.map(one => ({ ...one, property: t('text') })), ...classes ? [{ ...classes, property: t('classes') }] : [], ...styles];
}
</script>

<template>
  <details>
    <summary>{{ t('edited', { n: changes.report.elements.length }) }}</summary>
    <ul class="stack" tabindex="0">
      <li v-for="(element, i) in changes.report.elements" :key="i" class="code">
        <p>
          <b>{{ element.path.join(' ') }}</b> <span v-if="element.source" class="muted">{{
            [element.source.file, element.source.line].filter(Boolean).join(':')
          }}</span>
        </p>
        <p
          v-for="(line, j) in linesOf(element)" :key="j"
        >{{ line.property }}: <del class="muted">{{ line.before }}</del> → {{ line.after }}</p>
      </li>
    </ul>
  </details>
</template>

<style scoped>
ul { gap: var(--space-2); max-height: 24vh; margin-top: var(--space-1); overflow: auto; }
</style>
