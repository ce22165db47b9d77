<script setup lang="ts">
// The kinds of step. One can be clicked, or where `draggable`, dragged: this only tells where the pointer goes.
import { computed, ref, shallowRef } from 'vue';
import { say, words } from '../base/words';
import { type Command, commonSteps, controlWords, summaryOf, titleOf, topicOf } from './catalogue';

const props = defineProps<{ commands: Command[]; draggable?: boolean }>();
const emit = defineEmits<{ choose: [action: string]; drag: [pointer?: PointerEvent]; drop: [action: string, pointer: PointerEvent] }>();
const t = words({
  find: ['Find a step', '查找步骤'], common: ['Common', '常用'], logic: ['Logic', '逻辑'], nothing: ['No step has that name.', '没有这个名称的步骤。'],
});
const dragDistance = 5;

const query = ref('');
const groups = computed(() => {
  const usual = [...commonSteps.keys()]
    .flatMap(name => props.commands.filter(command => command.name === name))
    .map(command => ({ ...command, topic: t('common'), summary: summaryOf(command) }));
  const logic = Object.entries(controlWords).map(([name, control]) => ({
    name, topic: t('logic'), summary: control ? say(control.summary) : '',
  }));
  const all = [
    ...usual, ...logic,
    ...props.commands.filter(command => !commonSteps.has(command.name)).map(command => ({ ...command, topic: topicOf(command) })),
  ];
  const wanted = query.value.trim().toLowerCase();
  const named = all.filter(({ name }) => `${name} ${titleOf(name)}`.includes(wanted));
  return Map.groupBy(named.length > 0 ? named : all.filter(({ summary }) => summary.toLowerCase().includes(wanted)), ({ topic }) => topic);
});

const carried = shallowRef<{ action: string; left: string; top: string }>();
let pressed: PointerEvent | undefined;

function press(event: PointerEvent): void {
  pressed = props.draggable && event.button === 0 ? event : undefined;
  if (pressed) (event.currentTarget as Element).setPointerCapture(event.pointerId);
}

function carry(action: string, event: PointerEvent): void {
  if (!pressed || !carried.value && Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) < dragDistance) return;
  carried.value = { action, left: `${String(event.clientX)}px`, top: `${String(event.clientY)}px` };
  emit('drag', event);
}

/** A captured pointer ends with a click on the button, wherever it is let go. */
function release(action: string, event: PointerEvent): void {
  if (carried.value) emit('drop', action, event);
  else emit('choose', action);
  abandon();
}

function abandon(): void {
  [pressed, carried.value] = [undefined, undefined];
  emit('drag');
}

function chooseFirst(): void {
  const first = [...groups.value.values()][0]?.[0];
  if (first) emit('choose', first.name);
}
</script>

<template>
  <div class="stack">
    <input v-model="query" type="search" :aria-label="t('find')" :placeholder="t('find')" @keydown.enter.prevent="chooseFirst">
    <section v-for="[topic, kinds] in groups" :key="topic">
      <h3 class="muted small">{{ topic }}</h3>
      <button
        v-for="{ name, summary } in kinds" :key="name" type="button" :class="{ draggable }" :title="summary" :data-step="name"
        @pointerdown="press" @pointermove="carry(name, $event)" @pointercancel="abandon" @click="release(name, $event as PointerEvent)"
      >
        <b>{{ titleOf(name) }}</b>
        <span class="clipped muted small">{{ summary }}</span>
      </button>
    </section>
    <p v-if="groups.size === 0" class="muted">{{ t('nothing') }}</p>
    <p v-if="carried" class="carried card" :style="{ left: carried.left, top: carried.top }">{{ titleOf(carried.action) }}</p>
  </div>
</template>

<style scoped>
h3 { padding: 0 var(--space-2) var(--space-1); font-size: var(--text-small); }
button {
  display: block; width: 100%; padding: var(--space-1) var(--space-2); border: 0; border-radius: var(--radius-control); background: none;
  color: inherit; font: inherit; text-align: start; cursor: pointer;
}
button:hover { background: var(--color-hover); }
.draggable { cursor: grab; }
b { font-weight: 600; }
.carried {
  position: fixed; z-index: 10; margin: var(--space-2); padding: var(--space-1) var(--space-3); box-shadow: var(--shadow); font-weight: 600;
  pointer-events: none;
}
</style>
