<script setup lang="ts">
// The form of a step that is a command, made from the command's schema.
import { computed, ref } from 'vue';
import { type Document, isMap, type Node } from 'yaml';
import UiButton from '../base/UiButton.vue';
import { words } from '../base/words';
import PickDialog from '../live/PickDialog.vue';
import { type Command, goesBy, type Param } from './catalogue';
import { type Draft, nodeOf, put, shown } from './draft';
import { keyOf, putBeside, type Step } from './steps';
import TargetFields from './TargetFields.vue';
import ValueField from './ValueField.vue';

const props = defineProps<{
  draft: Draft;
  step: Step;
  command: Command;
  /** The parameters by name, if the step gives them as words and deckhand has read those. */
  named?: Record<string, unknown>;
  site?: string;
}>();
const t = words({
  more: ['More parameters', '更多参数'],
  pick: ['Pick on the page', '在页面上选取'],
  pickTitle: ['Pick the step’s target', '选取步骤的目标'],
  target: ['Target', '目标'],
  goal: ['Where to', '终点'],
  useSelector: ['Type a selector instead', '改用选择器'],
});

const written = computed(() => props.step.get(props.step.action));
const isWords = computed(() => !isMap(written.value) && shown(written.value) !== '');
const args = computed(() => isWords.value ? nodeOf(props.draft.doc.value, props.named ?? {}) : written.value);

function keyFor(param: Pick<Param, 'name' | 'aliases'>): string {
  return (isMap(args.value) ? args.value.items.map(pair => shown(pair.key)) : []).find(key => goesBy(param, key)) ?? param.name;
}
const valueOf = (key: string) => isMap(args.value) ? args.value.get(key, true) : undefined;
const isSet = (param: Param) => valueOf(keyFor(param)) !== undefined;
/** The key of the described target that can stand in for a selector. */
const targetKey = ({ name }: Param) =>
  props.command.takes_targets && name.endsWith('selector') ? name.replace('selector', 'target') : undefined;

// An element's number means nothing in another run. The split is made once, so that a field does not move while it is typed in.
const offered = props.command.params.filter(
  param => isSet(param) || !(props.command.takes_targets && /(^|_)index$|^more$/.test(param.name)),
);
const positionals: string[] = props.command.args.match(/\w+/g) ?? [];
const main = offered.filter(
  param =>
    param.required || isSet(param) || targetKey(param) !== undefined || (positionals.includes(param.name) && param.schema.type !== 'array'),
);
const groups = [main, offered.filter(param => !main.includes(param))];

function change(values: (doc: Document) => Record<string, Node | undefined>, field?: string): void {
  const { path, action } = props.step;
  props.draft.edit(doc => {
    if (!isMap(written.value)) putBeside(doc, path, action, nodeOf(doc, isWords.value ? props.named : {}));
    for (const [key, node] of Object.entries(values(doc))) put(doc, [...path, action, key], node);
  }, field);
}

const set = (key: string, node?: Node) => { change(() => ({ [key]: node }), keyOf([...props.step.path, key])); };

function targetOf(param: Param) {
  const target = valueOf(targetKey(param) ?? '');
  return isMap(target) ? target : undefined;
}

function setTrait(param: Param, trait: string, node?: Node): void {
  const path = [...props.step.path, props.step.action, targetKey(param) ?? '', trait];
  props.draft.edit(doc => { put(doc, path, node); }, keyOf(path));
}

const picking = ref<Param>();

function picked({ description }: { description: object }): void {
  const param = picking.value;
  picking.value = undefined;
  if (param) change(doc => ({ [keyFor(param)]: undefined, [targetKey(param) ?? '']: nodeOf(doc, description) }));
}
</script>

<template>
  <component :is="at === 0 ? 'div' : 'details'" v-for="(params, at) in groups" v-show="params.length" :key="at">
    <summary v-if="at > 0">{{ t('more') }}</summary>
    <div class="stack">
      <div v-for="param in params" :key="param.name" class="stack tight">
        <TargetFields
          v-if="targetOf(param)" :label="t(param.name === 'selector' ? 'target' : 'goal')" :target="targetOf(param)!"
          @set="(trait, node) => setTrait(param, trait, node)"
        >
          <div><UiButton kind="quiet" icon="code" @click="set(targetKey(param) ?? '')">{{ t('useSelector') }}</UiButton></div>
        </TargetFields>
        <ValueField
          v-else :label="param.name" :hint="param.schema.description" :type="param.schema.type" :choices="param.schema.enum"
          :node="valueOf(keyFor(param))"
          @set="set(keyFor(param), $event)"
        />
        <div v-if="targetKey(param)"><UiButton icon="target" @click="picking = param">{{ t('pick') }}</UiButton></div>
      </div>
    </div>
  </component>
  <PickDialog v-if="picking" :title="t('pickTitle')" :start="site" @close="picking = undefined" @picked="picked" />
</template>
