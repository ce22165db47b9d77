<script setup lang="ts">
import { ref } from 'vue';
import UiDialog from '../base/UiDialog.vue';
import UiError from '../base/UiError.vue';
import { words } from '../base/words';
import { call, type Picture, sourceOf } from '../client/client';
import { useLoaded } from '../client/loading';

const props = defineProps<{ conversation: string; name: string }>();
const t = words({ image: ['Image', '图片'] });
const { value: source, error } = useLoaded(async () =>
  sourceOf(await call<Picture>('chat image', { id: props.conversation, name: props.name })),
);
const isLarge = ref(false);
</script>

<template>
  <UiError :error="error" />
  <button v-if="source" type="button" @click="isLarge = true"><img class="thumbnail" :src="source" :alt="t('image')"></button>
  <UiDialog v-if="isLarge" wide :title="t('image')" @close="isLarge = false"><img :src="source" :alt="t('image')"></UiDialog>
</template>

<style scoped>
button {
  max-width: 100%; padding: 0; overflow: hidden; border: 1px solid var(--color-border); border-radius: var(--radius-control);
  background: none; cursor: zoom-in;
}
img { display: block; max-width: 100%; }
.thumbnail { max-height: 96px; }
</style>
