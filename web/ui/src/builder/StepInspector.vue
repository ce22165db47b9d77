<script setup lang="ts">
import { computed } from 'vue';
import { isMap, type Node } from 'yaml';
import UiButton from '../base/UiButton.vue';
import UiField from '../base/UiField.vue';
import { say, words } from '../base/words';
import { type Command, controlWords, detailOf, goesBy, summaryOf, titleOf } from './catalogue';
import CommandFields from './CommandFields.vue';
import ConditionField from './ConditionField.vue';
import { type Draft, nodeOf, put, shown, textNode } from './draft';
import { connect, keyOf, listOf, numberOf, pathOf, placeOf, putBeside, type Step, stepsIn } from './steps';
import ValueField from './ValueField.vue';

const props = defineProps<{ draft: Draft; step: Step; commands: Command[]; named?: Record<string, unknown>; site?: string }>();
const emit = defineEmits<{ select: [key?: string]; shift: [gap: number]; discard: [] }>();
const t = words({
  up: ['Move up', '上移'],
  down: ['Move down', '下移'],
  deleteIt: ['Delete the step', '删除步骤'],
  unread: ['Its words are being read. If they have a mistake, mend it in the YAML.', '正在解析参数。如有错误，请在 YAML 中修改。'],
  condition: ['Condition', '条件'],
  onlyIf: ['Run only if', '仅在满足条件时运行'],
  expect: ['Afterwards, expect', '执行后应满足'],
  elements: ['Elements', '元素'],
  elementsHint: ['A selector. Each match is a round.', '选择器，每个匹配项执行一轮。'],
  items: ['Or a list', '或列表'],
  as: ['Call each one', '每项的名称'],
  values: ['Values', '值'],
  flow: ['Flow', '流程'],
  paths: ['Conditions and edges', '条件与连线'],
  next: ['Then go to', '然后转到'],
  on_error: ['On an error', '出错时'],
  following: ['The following step', '下一个步骤'],
  stop: ['Stop the run', '停止运行'],
  continue: ['Go on', '继续'],
  end: ['End the flow', '结束流程'],
  options: ['Result, time-out and retries', '结果、超时与重试'],
  saveAs: ['Save the result as', '结果保存为'],
  timeout: ['Time-out', '超时'],
  retries: ['Retries', '重试次数'],
  retryDelay: ['Pause before a retry', '重试间隔'],
  allowErrors: ['Go on after an error message (allow_errors)', '页面报错后仍继续（allow_errors）'],
  repeatable: ['Retry even if it may have happened', '即使可能已生效也重试'],
});

const action = computed(() => props.step.action);
const control = computed(() => controlWords[action.value]);
const command = computed(() => control.value ? undefined : props.commands.find(one => goesBy(one, action.value)));
const own = computed(() => props.step.get(action.value));
const isUnread = computed(() => !isMap(own.value) && shown(own.value) !== '' && !props.named);
const siblings = computed(() => stepsIn(props.draft.doc.value, listOf(props.step.path)));
const at = computed(() => placeOf(props.step.path));

/** Binds a field to a key beside the step's action. */
function field(key: string) {
  const { path } = props.step;
  return {
    node: props.step.get(key),
    onSet: (node?: Node) => {
      props.draft.edit(
        doc => {
          putBeside(doc, path, key, node);
        },
        keyOf([...path, key]),
      );
    },
  };
}

/** The same for the action's own value, without which the step would lose its kind. */
function ownField(empty: unknown) {
  return { node: own.value, onSet: (node?: Node) => { field(action.value).onSet(node ?? nodeOf(props.draft.doc.value, empty)); } };
}

function setElements(node?: Node): void {
  props.draft.edit(
    doc => {
      put(doc, [...props.step.path, 'for_each', 'elements'], node ?? textNode(''));
    },
    keyOf([...props.step.path, 'elements']),
  );
}

function goalOf(edge: string): string {
  const id = shown(props.step.get(edge));
  const goal = siblings.value.find(other => id && shown(other.get('id')) === id);
  return goal ? keyOf(goal.path) : id;
}

function lead(edge: 'next' | 'on_error', { target }: Event): void {
  const { value } = target as HTMLSelectElement;
  props.draft.edit(doc => { connect(doc, props.step.path, edge, value.includes('.') ? pathOf(value) : value); });
}
</script>

<template>
  <div class="stack">
    <header class="row">
      <h2 class="grow clipped">{{ titleOf(action) }}</h2>
      <UiButton kind="quiet" icon="back" repeats class="turned" :label="t('up')" :disabled="at === 0" @click="emit('shift', at - 1)" />
      <UiButton
        kind="quiet" icon="forward" repeats class="turned" :label="t('down')" :disabled="at === siblings.length - 1"
        @click="emit('shift', at + 2)"
      />
      <UiButton kind="quiet" icon="trash" :label="t('deleteIt')" @click="emit('discard')" />
      <UiButton kind="quiet" icon="close" :label="t('close')" @click="emit('select')" />
    </header>
    <p class="muted small">{{ control ? say(control.summary) : command && summaryOf(command) }}</p>

    <p v-if="command && isUnread" class="muted">{{ t('unread') }}</p>
    <CommandFields v-else-if="command" :draft="draft" :step="step" :command="command" :named="named" :site="site" />
    <ConditionField v-else-if="action === 'then'" :label="t('condition')" required v-bind="field('if')" />
    <ConditionField
      v-else-if="action === 'while' || action === 'assert'" :label="t('condition')" required v-bind="ownField({ text: '' })"
    />
    <ValueField v-else-if="action === 'set'" :label="t('values')" type="object" v-bind="ownField({})" />
    <template v-else-if="action === 'flow'">
      <ValueField :label="t('flow')" v-bind="ownField('')" />
      <ValueField :label="t('values')" type="object" v-bind="field('with')" />
    </template>
    <template v-else-if="action === 'for_each'">
      <ValueField
        :label="t('elements')" :hint="t('elementsHint')" :node="isMap(own) ? own.get('elements', true) : undefined" @set="setElements"
      />
      <ValueField
        :label="t('items')" type="array" placeholder="${list}" v-bind="ownField({ elements: '' })" :node="isMap(own) ? undefined : own"
      />
      <ValueField :label="t('as')" placeholder="item" v-bind="field('as')" />
    </template>

    <details open>
      <summary>{{ t('paths') }}</summary>
      <div class="stack">
        <ConditionField v-if="action !== 'then'" :label="t('onlyIf')" v-bind="field('if')" />
        <ConditionField :label="t('expect')" v-bind="field('expect')" />
        <UiField v-for="edge in ['next', 'on_error'] as const" :key="edge" :label="t(edge)">
          <select :value="goalOf(edge).replace(/^stop$/, '')" @change="lead(edge, $event)">
            <option value="">{{ t(edge === 'next' ? 'following' : 'stop') }}</option>
            <option v-if="edge === 'on_error'" value="continue">{{ t('continue') }}</option>
            <option value="end">{{ t('end') }}</option>
            <option
              v-for="(other, place) in siblings" :key="place" :value="keyOf(other.path)"
            >{{ numberOf(other.path) }} {{ titleOf(other.action) }} {{ detailOf(other).slice(0, 40) }}</option>
          </select>
        </UiField>
      </div>
    </details>
    <details>
      <summary>{{ t('options') }}</summary>
      <div class="stack">
        <ValueField v-if="!['then', 'set', 'assert'].includes(action)" :label="t('saveAs')" v-bind="field('save')" />
        <ValueField :label="t('timeout')" placeholder="30s" v-bind="field('timeout')" />
        <template v-if="!control || action === 'assert'">
          <ValueField :label="t('retries')" type="integer" v-bind="field('retries')" />
          <ValueField :label="t('retryDelay')" placeholder="1s" v-bind="field('retry_delay')" />
          <ValueField :label="t('repeatable')" type="boolean" v-bind="field('repeatable')" />
          <ValueField v-if="!control" :label="t('allowErrors')" type="boolean" v-bind="field('allow_errors')" />
        </template>
      </div>
    </details>
  </div>
</template>

<style scoped>
header { gap: 0; }
.turned :deep(.icon) { rotate: 90deg; }
</style>
