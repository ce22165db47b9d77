<script setup lang="ts">
// One tab's picture. While it is interactive, a field that nobody sees takes the keys and the input method.
import { onScopeDispose, ref, shallowRef, useId, useTemplateRef, watchEffect } from 'vue';
import UiError from '../base/UiError.vue';
import { words } from '../base/words';
import { follow, sourceOf } from '../client/client';
import { keyTouch, modifiersOf, type Picker, touchSender } from './hands';
import PickerDialog from './PickerDialog.vue';

const props = defineProps<{ session: string; tab: number; interactive?: boolean; actualSize?: boolean }>();
const t = words({
  picture: ['What the tab shows now', '标签页的当前画面'],
  waiting: ['Waiting for a picture…', '正在等待画面…'],
  keys: ['Type into the page', '向页面输入'],
  leave: ['Your mouse and keys go to the page. Press Esc twice to get the keyboard back.', '鼠标和键盘输入会发送到页面。连按两次 Esc 可取回键盘。'],
});
const doubleEscape = 600;
const target = { id: props.session, tab: props.tab };
const picker = shallowRef<Picker>();
const send = touchSender(target, opened => { picker.value ??= opened; });
const hint = useId();
const keys = useTemplateRef<HTMLTextAreaElement>('keys');
const image = useTemplateRef<HTMLImageElement>('image');
const still = shallowRef<{ source: string; width: number; height: number }>();
const error = shallowRef<unknown>();
const caret = ref({ left: '0', top: '0' });
const hidden = ref(document.hidden);
let escapedAt = 0;
let release: ((event: MouseEvent) => void) | undefined;

const listeners = new AbortController();
onScopeDispose(() => { listeners.abort(); });
document.addEventListener('visibilitychange', () => { hidden.value = document.hidden; }, listeners);
// On the window, so that a drag may leave the picture.
addEventListener('mouseup', event => release?.(event), listeners);
addEventListener('mousemove', event => {
  if (release ?? event.target === image.value) mouse('move', event);
}, listeners);

watchEffect(onCleanup => {
  if (hidden.value) return;
  onCleanup(follow<{ width: number; height: number }>('live watch', target, {
    onEvent(size, picture) {
      if (picture) still.value = { ...size, source: sourceOf(picture) };
    },
    onEnd(failure) { error.value = failure; },
  }));
});

function mouse(type: string, event: MouseEvent, more = {}): void {
  if (!props.interactive || !image.value || !still.value) return;
  const box = image.value.getBoundingClientRect();
  const scale = still.value.width / box.width;
  const presses = type === 'down' || type === 'up';
  send({
    type, x: (event.clientX - box.left) * scale, y: (event.clientY - box.top) * scale, modifiers: modifiersOf(event),
    buttons: event.buttons,
    button: presses ? ['left', 'middle', 'right'][event.button] : release && 'left', count: presses ? event.detail : 0, ...more,
  });
}

function press(event: MouseEvent): void {
  if (!props.interactive) return;
  event.preventDefault();
  // The input method shows its candidates beside the field.
  caret.value = { left: `${String(event.offsetX)}px`, top: `${String(event.offsetY)}px` };
  keys.value?.focus({ preventScroll: true });
  mouse('down', event);
  release = up => {
    release = undefined;
    mouse('up', up);
  };
}

function wheel(event: WheelEvent): void {
  if (!props.interactive) return;
  event.preventDefault();
  const linePixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40;
  mouse('wheel', event, { delta_x: event.deltaX * linePixels, delta_y: event.deltaY * linePixels });
}

function key(event: KeyboardEvent): void {
  const touch = keyTouch(event);
  if (!touch) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.type === 'keydown' && event.key === 'Escape') {
    if (event.timeStamp - escapedAt < doubleEscape) {
      document.getElementById(hint)?.focus();
      return;
    }
    escapedAt = event.timeStamp;
  }
  send(touch);
}

/** What was pasted, composed or dictated. Keys never get this far. */
function take(event: Event): void {
  const field = event.target as HTMLTextAreaElement;
  const composing = event instanceof InputEvent && event.isComposing;
  if (composing) {
    send({ type: 'compose', text: field.value });
  } else if (field.value) {
    send({ type: 'text', text: field.value });
    field.value = '';
  }
}
</script>

<template>
  <div class="screen">
    <UiError v-if="error" :error="error" />
    <div v-else-if="still" class="picture" :class="{ interactive, actual: actualSize }" :tabindex="actualSize ? 0 : undefined">
      <img
        ref="image" :src="still.source" :alt="t('picture')" :width="actualSize ? still.width : undefined" :data-width="still.width"
        draggable="false" @mousedown="press" @wheel="wheel" @contextmenu="interactive && $event.preventDefault()"
      >
      <textarea
        v-if="interactive" ref="keys" :style="caret" :aria-label="t('keys')" :aria-describedby="hint" autocomplete="off"
        autocapitalize="off" spellcheck="false"
        @keydown="key" @keyup="key" @input="take" @compositionend="take"
      />
    </div>
    <p v-else class="blank muted">{{ t('waiting') }}</p>
    <p v-if="interactive" :id="hint" class="hint muted small" tabindex="-1">{{ t('leave') }}</p>
    <PickerDialog v-if="picker && interactive" :picker="picker" :tab="target" @close="picker = undefined" />
  </div>
</template>

<style scoped>
.screen { background: var(--color-hover); }
.picture { position: relative; width: fit-content; margin-inline: auto; overflow: hidden; }
img { display: block; max-width: 100%; max-height: max(240px, 100dvh - 240px); user-select: none; }
.picture.actual { max-width: 100%; max-height: max(240px, 100dvh - 240px); overflow: auto; }
.picture.actual img { max-width: none; max-height: none; }
textarea {
  position: absolute; width: 1px; height: 1em; min-height: 0; padding: 0; border: 0; opacity: 0; resize: none; pointer-events: none;
}
.blank { display: grid; place-items: center; aspect-ratio: 16 / 9; }
.hint { padding: var(--space-1) var(--space-3); border-top: 1px solid var(--color-border); background: var(--color-surface); }
</style>
