<script setup lang="ts">
import { computed, onScopeDispose, ref, shallowRef, useTemplateRef } from 'vue';
import { callAndNotify, notify } from '../base/notices';
import { become, href } from '../base/route';
import UiButton from '../base/UiButton.vue';
import UiDialog from '../base/UiDialog.vue';
import UiError from '../base/UiError.vue';
import UiField from '../base/UiField.vue';
import UiIcon from '../base/UiIcon.vue';
import { unsavedWork, useUnsaved } from '../base/unsaved';
import { words } from '../base/words';
import { useAttempt } from '../client/loading';
import RunDialog from '../flows/RunDialog.vue';
import type { Command } from './catalogue';
import { createDraft, type Path } from './draft';
import { provideFields } from './fields';
import FlowCanvas from './FlowCanvas.vue';
import FlowInspector from './FlowInspector.vue';
import { useInspection } from './inspection';
import StepInspector from './StepInspector.vue';
import StepPalette from './StepPalette.vue';
import { allSteps, insert, keyOf, listOf, move, pathOf, placeOf, remove, stepAt, stepsIn } from './steps';

const props = defineProps<{ name?: string; stored: string; commands: Command[]; line: number }>();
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
  savedDraft: ['Saved {name}. It cannot run until its mistake is mended.', '已保存 {name}。修正错误后才能运行。'],
  mendField: ['Mend the field that has a mistake first, or empty it.', '请先修正或清空有错误的字段。'],
});

const draft = createDraft(props.stored);
const draftKey = `flow ${props.name ?? ''}`;
draft.replace(unsavedWork.get(draftKey)?.text ?? props.stored);
const fields = provideFields();
const saved = ref(props.stored);
const isDirty = computed(() => draft.text.value !== saved.value || fields.arePending.value);
useUnsaved(draftKey, () => isDirty.value ? { file: `${props.name ?? 'flow'}.yaml`, text: draft.text.value } : undefined);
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

function commitFields(): boolean {
  const isCommitted = fields.commit();
  if (!isCommitted) notify(new Error(t('mendField')));
  return isCommitted;
}

function select(key?: string): void {
  if (key !== selected.value && commitFields()) selected.value = key;
}

/** With no gap, a step goes after the selected one, or last. */
function add(action: string, gap?: Path): void {
  if (!commitFields()) return;
  const path = step.value?.path;
  const at = gap ?? (path ? [...listOf(path), placeOf(path) + 1] : ['steps', stepsIn(draft.doc.value, ['steps']).length]);
  draft.edit(doc => { insert(doc, at, action); });
  [selected.value, chosenGap.value] = [keyOf(at), undefined];
}

function drop(action: string, pointer: PointerEvent): void {
  const gap = canvas.value?.aim(pointer);
  if (gap) add(action, gap);
}

function toggleText(): void {
  if (commitFields()) wantsText.value = !showsText.value;
}

function shift(gap: number): void {
  const path = step.value?.path;
  if (path && commitFields()) draft.edit(doc => { selected.value = keyOf(move(doc, path, [...listOf(path), gap])); });
}

function discard(): void {
  const path = step.value?.path;
  if (path) draft.edit(doc => { remove(doc, path); });
  selected.value = undefined;
}

/** With `mayBeHalfBuilt`, a flow is saved although it cannot run yet. */
async function write(name: string, mayBeHalfBuilt = true): Promise<void> {
  const yaml = draft.text.value;
  const args = { name, yaml, was: name === props.name ? saved.value : undefined, draft: mayBeHalfBuilt };
  await callAndNotify<{ draft?: boolean }>('flow write', args, stored => t(stored.draft ? 'savedDraft' : 'saved', { name }));
  [saved.value, dialog.value] = [yaml, undefined];
  if (name !== props.name) become('flows', 'edit', name);
}

function askForName(): void {
  if (commitFields()) dialog.value = 'name';
}

async function save(): Promise<void> {
  if (!props.name) askForName();
  else if (commitFields() && isDirty.value) await write(props.name);
}

async function run(name: string): Promise<void> {
  if (!commitFields()) return;
  if (isDirty.value) await write(name, false);
  dialog.value = 'run';
}

const { busy, error, attempt } = useAttempt();

function shortcut(event: KeyboardEvent): void {
  const chord = (event.ctrlKey || event.metaKey ? 'mod+' : '') + (event.shiftKey ? 'shift+' : '') + event.key.toLowerCase();
  const deleting = (event.target as Element).closest('.canvas') && step.value ? discard : undefined;
  const act = {
    'mod+z': draft.undo, 'mod+shift+z': draft.redo, 'mod+y': draft.redo, 'mod+s': () => { save().catch(notify); },
    'delete': deleting, 'backspace': deleting,
  }[chord];
  if (!act || document.querySelector('dialog[open]')) return;
  event.preventDefault();
  act();
}

const listeners = new AbortController();
addEventListener('keydown', shortcut, listeners);
onScopeDispose(() => { listeners.abort(); });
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
        <UiButton kind="quiet" icon="undo" repeats :label="t('undo')" :disabled="!draft.past.length" @click="draft.undo" />
        <UiButton kind="quiet" icon="redo" repeats :label="t('redo')" :disabled="!draft.future.length" @click="draft.redo" />
        <UiButton kind="quiet" icon="code" :label="t('yaml')" :aria-pressed="showsText" @click="toggleText" />
        <UiButton v-if="name" kind="quiet" icon="copy" :label="t('saveAs')" @click="askForName" />
        <UiButton v-if="name" icon="play" @click="run(name)">{{ t('run') }}</UiButton>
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
      <FlowCanvas
        ref="canvas" :model-value="selected" :draft="draft" :faulty="faulty" :commit="commitFields" @update:model-value="select"
        @add="chosenGap = $event"
      />
      <aside class="inspector" :aria-label="t('details')">
        <StepInspector
          v-if="step" :key="`${selected} ${step.action}`" :draft="draft" :step="step" :commands="commands" :named="namedArgsOf(step)"
          :site="site" @select="select" @shift="shift" @discard="discard"
        />
        <FlowInspector v-else :draft="draft">
          <UiButton v-if="selected" kind="quiet" icon="close" :label="t('close')" @click="select()" />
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
