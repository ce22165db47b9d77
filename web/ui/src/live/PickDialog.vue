<script setup lang="ts">
// Has the person pick an element: in their own tab, or in the picture of a session's.
import { computed, ref } from 'vue';
import UiButton from '../base/UiButton.vue';
import UiDialog from '../base/UiDialog.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import { useAttempt } from '../client/loading';
import BrowserFrame from './BrowserFrame.vue';
import HeldWrites from './HeldWrites.vue';
import { type Picked, usePicker } from './picking';
import PlaceField from './PlaceField.vue';
import { lookIn, settingsFor, thisTab } from './places';

/** With `at`, the place is not the person's to choose. */
const props = defineProps<{ title: string; list?: boolean; start?: string; at?: string }>();
const emit = defineEmits<{ close: []; picked: [picked: Picked] }>();
const t = words({
  click: ['Click the element in the page.', '请在页面中点击元素。'],
  browse: ['Go to the right page first', '先前往正确的页面'],
  pick: ['Pick now', '开始选取'],
  address: ['Address to open', '要打开的地址'],
  open: ['Open', '打开'],
  noPage: ['No page is open there yet.', '那里还没有打开的页面。'],
});

const place = computed(() => props.at ?? lookIn.value);
const { session, picking, ready, failure } =
  usePicker(place, !!props.at, { prompt: props.title, list: props.list }, picked => { emit('picked', picked); });
const address = ref(props.start ?? '');
const { busy, error, attempt } = useAttempt();

const open = () => attempt(() => call('goto', { url: address.value }, { settings: settingsFor(place.value) }));
</script>

<template>
  <UiDialog :title="title" :wide="session !== undefined" :error="error ?? failure" @close="emit('close')" @submit="open">
    <div class="row wrap top">
      <PlaceField v-if="!at" v-model="lookIn" agents />
      <template v-if="session || place === thisTab">
        <UiButton :icon="picking ? 'pointer' : 'target'" @click="picking = !picking">{{ t(picking ? 'browse' : 'pick') }}</UiButton>
        <p v-if="ready.length" class="banner info" role="status">{{ t('click') }}</p>
      </template>
    </div>
    <HeldWrites v-if="busy" />
    <BrowserFrame v-if="session" :session="session" :interactive="!picking" :pickable="picking ? ready : undefined" />
    <template v-else-if="place !== thisTab">
      <p class="muted">{{ t('noPage') }}</p>
      <div class="row">
        <input v-model="address" class="grow" :aria-label="t('address')" placeholder="shop.example" required>
        <UiButton kind="primary" submit :busy="busy">{{ t('open') }}</UiButton>
      </div>
    </template>
  </UiDialog>
</template>

<style scoped>
.top { align-items: end; }
.banner { padding-block: var(--space-1); }
:deep(.picture img) { max-height: max(200px, 100dvh - 340px); }
</style>
