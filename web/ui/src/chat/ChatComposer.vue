<script setup lang="ts">
import { useTemplateRef } from 'vue';
import UiButton from '../base/UiButton.vue';
import UiError from '../base/UiError.vue';
import { words } from '../base/words';
import { useAttempt } from '../client/loading';
import type { Draft } from './model';

const props = defineProps<{ summary: string; busy: boolean; send: (draft: Draft) => Promise<void>; stop: () => Promise<unknown> }>();
const emit = defineEmits<{ setup: [] }>();
const draft = defineModel<Draft>({ required: true });
const t = words({
  message: ['Message', '消息'],
  placeholder: ['Ask about this page, or say what to do', '询问此页面，或说明要做什么'],
  send: ['Send', '发送'],
  stop: ['Stop', '停止'],
  attach: ['Add an image', '添加图片'],
  image: ['Remove image {n}', '移除图片 {n}'],
  tab: ['Tab', '标签页'],
  tabHint: ["Send the current tab's address, title and selected text", '附带当前标签页的地址、标题和选中的文本'],
  setup: ['Engine, model, folder and permissions', '引擎、模型、文件夹和权限'],
  badImage: ['{name} is not a PNG, JPEG, GIF or WebP image of up to 5 MB.', '{name} 不是 5 MB 以内的 PNG、JPEG、GIF 或 WebP 图片。'],
  manyImages: ['A message takes at most 8 images.', '一条消息最多附带 8 张图片。'],
});
const imageTypes = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
const [maxImages, maxImageSize] = [8, 5 << 20];
const { busy: sending, error, attempt } = useAttempt();
const chooser = useTemplateRef<HTMLInputElement>('chooser');
const field = useTemplateRef<HTMLElement>('field');

async function submit(): Promise<void> {
  const sent = draft.value;
  if (props.busy || !sent.text.trim() && !sent.images.length) return;
  field.value?.focus(); // the button gives way to Stop
  await attempt(async () => {
    await props.send(sent);
    // What was typed meanwhile stays.
    const { text, images, tab } = draft.value;
    draft.value = {
      text: text.startsWith(sent.text) ? text.slice(sent.text.length) : text, images: images.filter(image => !sent.images.includes(image)),
      tab,
    };
  });
}

function interrupt(): Promise<unknown> {
  field.value?.focus();
  return props.stop();
}

function pressed(event: KeyboardEvent): void {
  // An input method's Enter only chooses a word.
  if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  void submit();
}

function addressOf(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => { resolve(reader.result as string); };
    reader.onerror = () => { reject(new Error(reader.error?.message)); };
    reader.readAsDataURL(file);
  });
}

async function attach(event: Event, given?: FileList | null): Promise<void> {
  const files = [...given ?? []];
  if (!files.length) return;
  event.preventDefault();
  if (chooser.value) chooser.value.value = '';
  await attempt(async () => {
    const bad = files.find(file => !imageTypes.includes(file.type) || file.size > maxImageSize);
    if (bad) throw new Error(t('badImage', { name: bad.name }));
    if (draft.value.images.length + files.length > maxImages) throw new Error(t('manyImages'));
    const added = await Promise.all(files.map(addressOf));
    change({ images: [...draft.value.images, ...added] });
  });
}

function change(part: Partial<Draft>): void {
  draft.value = { ...draft.value, ...part };
}
</script>

<template>
  <UiError :error="error" />
  <form class="composer stack tight" @submit.prevent="submit" @dragover.prevent @drop="attach($event, $event.dataTransfer?.files)">
    <div v-if="draft.images.length" class="row wrap">
      <span v-for="(image, i) in draft.images" :key="i" class="attached row">
        <img :src="image" alt="">
        <UiButton kind="quiet" icon="close" :label="t('image', { n: i + 1 })" @click="change({ images: draft.images.toSpliced(i, 1) })" />
      </span>
    </div>
    <textarea
      ref="field" :value="draft.text" rows="2" :aria-label="t('message')" :placeholder="t('placeholder')"
      @input="change({ text: ($event.target as HTMLTextAreaElement).value })" @keydown="pressed"
      @paste="attach($event, $event.clipboardData?.files)"
    />
    <div class="controls row">
      <input ref="chooser" type="file" hidden multiple :accept="imageTypes.join()" @change="attach($event, chooser?.files)">
      <UiButton kind="quiet" icon="upload" :label="t('attach')" @click="chooser?.click()" />
      <label
        class="tab row small" :title="t('tabHint')"
      ><input type="checkbox" :checked="draft.tab" @change="change({ tab: !draft.tab })">{{ t('tab') }}</label>
      <UiButton class="setup" kind="quiet" icon="settings" :title="t('setup')" @click="emit('setup')">
        <span class="clipped small">{{ summary }}</span>
      </UiButton>
      <UiButton v-if="busy" key="stop" class="last" kind="danger" icon="stop" :label="t('stop')" @click="interrupt" />
      <UiButton v-else key="send" class="last" submit kind="primary" icon="forward" :label="t('send')" :busy="sending" />
    </div>
  </form>
</template>

<style scoped>
.composer {
  padding: var(--space-2); border: 1px solid var(--color-field-border); border-radius: var(--radius-card); background: var(--color-surface);
}
.composer:has(textarea:focus-visible) { outline: var(--focus-ring); outline-offset: -1px; }
.composer textarea {
  min-height: 48px; max-height: 30vh; padding: var(--space-1); border: 0; outline: none; resize: none; field-sizing: content;
}
.controls, .tab, .attached { gap: var(--space-1); }
.tab { flex: none; min-height: var(--control-height); cursor: pointer; }
.setup { flex: 0 1 auto; padding-inline: var(--space-2); }
.last { margin-left: auto; }
.attached { padding: var(--space-1); border: 1px solid var(--color-border); border-radius: var(--radius-control); }
.attached img { width: 40px; height: 40px; object-fit: cover; }
</style>
