<script setup lang="ts">
import { computed, onScopeDispose, ref, shallowRef, useTemplateRef, watchEffect } from 'vue';
import { confirm } from '../base/confirm';
import { notify } from '../base/notices';
import { become, guardLeaving, href } from '../base/route';
import UiButton from '../base/UiButton.vue';
import UiDialog from '../base/UiDialog.vue';
import UiError from '../base/UiError.vue';
import UiField from '../base/UiField.vue';
import UiIcon from '../base/UiIcon.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import { useAttempt } from '../client/loading';
import RunDialog from '../flows/RunDialog.vue';
import type { Command } from './catalogue';
import { createDraft, type Path } from './draft';
import FlowCanvas from './FlowCanvas.vue';
import FlowInspector from './FlowInspector.vue';
import { useInspection } from './inspection';
import StepInspector from './StepInspector.vue';
import StepPalette from './StepPalette.vue';
import { allSteps, insert, keyOf, listOf, pathOf, placeOf, remove, stepAt, stepsIn } from './steps';

const props = defineProps<{ name?: string; stored: string; unsaved?: string; commands: Command[]; line: number }>();
const emit = defineEmits<{ changed: [unsaved?: string] }>();
const t = words({
  untitled: ['New flow', '新流程'],
  unsaved: ['Unsaved', '未保存'],
  undo: ['Undo', '撤销'],
  redo: ['Redo', '重做'],
  yaml: ['Edit as YAML', '以 YAML 编辑'],
  text: ['The flow’s YAML', '流程的 YAML'],
  run: ['Run', '运行'],
  saveAs: ['Save as…', '另存为…'],
  nameHint: ['Small letters, digits, - and _', '小写字母、数字、- 和 _'],
  saved: ['Saved {name}.', '已保存 {name}。'],
  steps: ['Steps to add', '可添加的步骤'],
  addStep: ['Add a step', '添加步骤'],
  details: ['Details', '详情'],
  leave: ['Leave without saving?', '不保存就离开？'],
  discard: ['Discard the changes', '放弃更改'],
});

const draft = createDraft(props.stored);
if (props.unsaved !== undefined) draft.replace(props.unsaved);
const saved = ref(props.stored);
const isDirty = computed(() => draft.text.value !== saved.value);
const newName = ref(props.name ?? '');
const { mistake, namedArgsOf, site } = useInspection(draft, newName);
const canvas = useTemplateRef<{ aim(pointer?: PointerEvent): Path | undefined }>('canvas');

function keyAtLine(line: number): string | undefined {
  const found = draft.isEditable.value ? allSteps(draft.doc.value).findLast(one => draft.lineOf(one.node) <= line) : undefined;
  return found && keyOf(found.path);
}

const selected = ref(keyAtLine(props.line));
const step = computed(() => selected.value && selected.value !== 'start' ? stepAt(draft.doc.value, pathOf(selected.value)) : undefined);
const faulty = computed(() => keyAtLine(Number(/line (\d+)/.exec(mistake.value ?? '')?.[1] ?? 0)));
const wantsText = ref(!draft.isEditable.value);
const showsText = computed(() => wantsText.value || !draft.isEditable.value);
const chosenGap = shallowRef<Path>();
const dialog = ref<'name' | 'run'>();

/** With no gap, a step goes after the selected one, or last. */
function add(action: string, gap?: Path): void {
  const path = step.value?.path;
  const at = gap ?? (path ? [...listOf(path), placeOf(path) + 1] : ['steps', stepsIn(draft.doc.value, ['steps']).length]);
  draft.edit(doc => { insert(doc, at, action); });
  [selected.value, chosenGap.value] = [keyOf(at), undefined];
}

function drop(action: string, pointer: PointerEvent): void {
  const gap = canvas.value?.aim(pointer);
  if (gap) add(action, gap);
}

async function write(name: string): Promise<void> {
  const yaml = draft.text.value;
  await call('flow write', { name, yaml, was: name === props.name ? saved.value : undefined });
  [saved.value, dialog.value] = [yaml, undefined];
  notify(t('saved', { name }));
  if (name !== props.name) become('flows', 'edit', name);
}

async function save(): Promise<void> {
  if (!props.name) dialog.value = 'name';
  else if (isDirty.value) await write(props.name);
}

async function run(): Promise<void> {
  await save();
  dialog.value ??= 'run';
}

const { busy, error, attempt } = useAttempt();

function shortcut(event: KeyboardEvent): void {
  const chord = (event.ctrlKey || event.metaKey ? 'mod+' : '') + (event.shiftKey ? 'shift+' : '') + event.key.toLowerCase();
  const path = (event.target as Element).closest('.canvas') && step.value?.path;
  const discard = path ? () => { draft.edit(doc => { remove(doc, path); }); selected.value = undefined; } : undefined;
  const storing = () => {
    // A field of YAML gives its value when it is left.
    (event.target as Element).dispatchEvent(new Event('change'));
    save().catch(notify);
  };
  const act = {
    'mod+z': draft.undo, 'mod+shift+z': draft.redo, 'mod+y': draft.redo, 'mod+s': storing, 'delete': discard, 'backspace': discard,
  }[chord];
  if (!act || document.querySelector('dialog[open]')) return;
  event.preventDefault();
  act();
}

const listeners = new AbortController();
addEventListener('keydown', shortcut, listeners);
addEventListener('beforeunload', event => {
  if (isDirty.value) event.preventDefault();
}, listeners);
watchEffect(() => {
  emit('changed', isDirty.value ? draft.text.value : undefined);
  guardLeaving(isDirty.value ? async () => {
    const leaves = await confirm({ title: t('leave'), action: t('discard'), danger: true });
    if (leaves) emit('changed');
    return leaves;
  } : undefined);
}, { flush: 'sync' });
onScopeDispose(() => {
  listeners.abort();
  guardLeaving();
});
</script>

<template>
  <div class="editor" :class="{ inspecting: selected }">
    <header class="row wrap">
      <div class="row grow title">
        <a class="button quiet bare" :href="href('flows')" :aria-label="t('back')"><UiIcon name="back" /></a>
        <h1 class="clipped">{{ name ?? t('untitled') }}</h1>
        <span v-if="isDirty" class="badge warn">{{ t('unsaved') }}</span>
      </div>
      <div class="row tools">
        <UiButton kind="quiet" icon="undo" :label="t('undo')" :disabled="!draft.past.length" @click="draft.undo" />
        <UiButton kind="quiet" icon="redo" :label="t('redo')" :disabled="!draft.future.length" @click="draft.redo" />
        <UiButton kind="quiet" icon="code" :label="t('yaml')" :aria-pressed="showsText" @click="wantsText = !showsText" />
        <UiButton v-if="name" kind="quiet" icon="copy" :label="t('saveAs')" @click="dialog = 'name'" />
        <UiButton v-if="name" icon="play" @click="run">{{ t('run') }}</UiButton>
        <UiButton kind="primary" @click="save">{{ t('save') }}</UiButton>
      </div>
    </header>
    <textarea
      v-if="showsText" class="code source" spellcheck="false" :aria-label="t('text')" :value="draft.text.value"
      @input="draft.replace(($event.target as HTMLTextAreaElement).value, 'text')"
    />
    <template v-else>
      <aside class="palette" :aria-label="t('steps')">
        <StepPalette :commands="commands" draggable @choose="add" @drag="canvas?.aim($event)" @drop="drop" />
      </aside>
      <FlowCanvas ref="canvas" v-model="selected" :draft="draft" :faulty="faulty" @add="chosenGap = $event" />
      <aside class="inspector" :aria-label="t('details')">
        <StepInspector
          v-if="step" :key="`${selected} ${step.action}`" :draft="draft" :step="step" :commands="commands" :named="namedArgsOf(step)"
          :site="site"
          @select="selected = $event"
        />
        <FlowInspector v-else :draft="draft">
          <UiButton v-if="selected" kind="quiet" icon="close" :label="t('close')" @click="selected = undefined" />
        </FlowInspector>
      </aside>
    </template>
    <UiError v-if="name || showsText || stepsIn(draft.doc.value, ['steps']).length" class="mistake" :error="mistake" />

    <UiDialog v-if="chosenGap" :title="t('addStep')" @close="chosenGap = undefined">
      <StepPalette class="chooser" :commands="commands" @choose="add($event, chosenGap)" />
    </UiDialog>
    <UiDialog
      v-if="dialog === 'name'" :title="t('saveAs')" :action="t('save')" :busy="busy" :error="error" @close="dialog = undefined"
      @submit="attempt(() => write(newName))"
    >
      <UiField :label="t('name')" :hint="t('nameHint')"><input v-model="newName" required></UiField>
    </UiDialog>
    <RunDialog v-if="dialog === 'run' && name" :flow="name" @close="dialog = undefined" />
  </div>
</template>

<style scoped>
.editor {
  display: grid;
  grid-template: "top top top" auto "palette canvas inspector" minmax(0, 1fr) "palette mistake inspector" auto / auto minmax(0, 1fr) auto;
  height: 100%;
}
header {
  grid-area: top; justify-content: end; padding: var(--space-2) var(--space-3); border-bottom: 1px solid var(--color-border);
  background: var(--color-surface);
}
h1 { font-size: var(--text-large); }
.title { flex-basis: 160px; }
.tools { gap: var(--space-1); }
.tools .button[aria-pressed="true"] { background: var(--color-accent-wash); color: var(--color-accent); }
aside { padding: var(--space-3); overflow: auto; background: var(--color-surface); }
.palette { grid-area: palette; width: 200px; padding-inline: var(--space-2); border-right: 1px solid var(--color-border); }
.inspector { grid-area: inspector; width: 320px; border-left: 1px solid var(--color-border); }
.inspector :deep(details) { padding-top: var(--space-3); border-top: 1px solid var(--color-border); }
.inspector :deep(details > div) { margin-top: var(--space-3); }
.canvas, .source { grid-area: canvas; }
.source { padding: var(--space-4); border: 0; border-radius: 0; outline-offset: -2px; resize: none; white-space: pre; }
.mistake { grid-area: mistake; margin: var(--space-2); font-size: var(--text-small); }
.chooser { height: 55dvh; padding: 3px; overflow: auto; }

@media (width < 1100px) { .palette { display: none; } }
@media (width < 860px) {
  .editor { grid-template: "top" auto "canvas" minmax(0, 1fr) "mistake" auto "inspector" auto / minmax(0, 1fr); }
  .inspector { display: none; width: auto; height: 50dvh; border-top: 1px solid var(--color-border); border-left: 0; }
  .inspecting .inspector { display: block; }
  .inspecting :deep(.zoom) { display: none; }
}
</style>
