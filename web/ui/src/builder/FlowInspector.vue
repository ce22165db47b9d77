<script setup lang="ts">
// What belongs to the flow as a whole.
import { computed, ref } from 'vue';
import { isMap, isSeq, type Node } from 'yaml';
import UiButton from '../base/UiButton.vue';
import { words } from '../base/words';
import { type Draft, nodeOf, type Path, put, shown, textNode } from './draft';
import { keyOf } from './steps';
import ValueField from './ValueField.vue';

const props = defineProps<{ draft: Draft }>();
const t = words({
  title: ['This flow', '此流程'],
  help: ['Drag a step from the list onto a +, or click a +. Select a step to change it.', '把步骤从列表拖到 + 上，或点击 +。选中步骤即可修改。'],
  description: ['Description', '描述'],
  descriptionHint: ['Agents read this once the flow is published.', '发布后智能体会读到这段描述。'],
  variables: ['Variables', '变量'],
  variablesHint: ['Use one in any field as ${name}.', '可在任意字段中以 ${name} 引用。'],
  newVariable: ['Name of a new variable', '新变量的名称'],
  required: ['must be given', '必须提供'],
  type: ['Type', '类型'],
  removeIt: ['Remove {name}', '移除 {name}'],
  outputs: ['Outputs', '输出'],
  timeout: ['Time-out of a run', '运行超时'],
});
const types = ['string', 'number', 'boolean', 'list', 'secret'];

const doc = computed(() => props.draft.doc.value);
const variables = computed(() => {
  const all = doc.value.get('variables', true);
  return (isMap(all) ? all.items : []).map(({ key, value }) => {
    const [type, usual] = isMap(value) ? [value.get('type', true), value.get('default', true)] : [undefined, value];
    return {
      name: shown(key), type, usual, form: shown(type) === 'list' || isSeq(usual) ? 'array' : shown(type) === 'string' ? 'string' : 'any',
    };
  });
});
const added = ref('');

function change(path: Path, node?: Node): void {
  props.draft.edit(edited => {
    const isNew = !edited.has(path[0]);
    put(edited, path, node);
    // The steps stay last, where a reader expects them.
    const pairs = isMap(edited.contents) ? edited.contents.items : [];
    if (isNew && node && shown(pairs.at(-2)?.key) === 'steps') pairs.push(...pairs.splice(-2, 1));
  }, keyOf(path));
}

const field = (key: string) => ({ node: doc.value.get(key, true), onSet: (node?: Node) => { change([key], node); } });

/** A variable is written as its default alone for as long as that says all. */
function setPart(name: string, part: 'type' | 'default', node?: Node): void {
  const path = ['variables', name];
  const written = doc.value.getIn(path, true);
  if (isMap(written)) change([...path, part], node);
  else if (part === 'default') change(path, node ?? nodeOf(doc.value, { type: 'string' }));
  else {
    change(
      path,
      doc.value.createNode({
        type: node ?? textNode('string'), ...(shown(written) && { default: Object.assign((written as Node).clone(), { comment: null }) }),
      }),
    );
  }
}

function add(): void {
  if (!variables.value.some(({ name }) => name === added.value)) change(['variables', added.value], nodeOf(doc.value, { type: 'string' }));
  added.value = '';
}
</script>

<template>
  <div class="stack">
    <header class="row"><h2 class="grow">{{ t('title') }}</h2><slot /></header>
    <p class="muted small">{{ t('help') }}</p>
    <ValueField :label="t('description')" :hint="t('descriptionHint')" v-bind="field('description')" />
    <details open>
      <summary>{{ t('variables') }}</summary>
      <div class="stack">
        <div v-for="{ name, type, usual, form } in variables" :key="name" class="variable" role="group" :aria-label="name">
          <ValueField :label="name" :placeholder="t('required')" :node="usual" :type="form" @set="setPart(name, 'default', $event)" />
          <ValueField :label="t('type')" :choices="types" :node="type" @set="setPart(name, 'type', $event)" />
          <UiButton kind="quiet" icon="trash" :label="t('removeIt', { name })" @click="change(['variables', name])" />
        </div>
        <form class="row" @submit.prevent="add">
          <input
            v-model="added" class="grow" :aria-label="t('newVariable')" :placeholder="t('newVariable')" pattern="[\p{L}_][\p{L}\d_]*"
            required
          >
          <UiButton submit>{{ t('add') }}</UiButton>
        </form>
        <p class="muted small">{{ t('variablesHint') }}</p>
      </div>
    </details>
    <ValueField :label="t('outputs')" type="object" placeholder="{total: &quot;${total.text}&quot;}" v-bind="field('outputs')" />
    <ValueField :label="t('timeout')" placeholder="5m" v-bind="field('timeout')" />
  </div>
</template>

<style scoped>
.variable { display: grid; grid-template-columns: minmax(0, 1fr) 92px auto; align-items: start; gap: var(--space-1); }
.variable > .button { margin-top: 22px; }
</style>
