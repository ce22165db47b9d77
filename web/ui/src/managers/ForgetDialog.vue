<script setup lang="ts">
import { computed, ref } from 'vue';
import { notify } from '../base/notices';
import UiDialog from '../base/UiDialog.vue';
import UiField from '../base/UiField.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import { useAttempt } from '../client/loading';
import { lookIn, settingsFor } from '../live/places';

/** `url` is that of the result from which it was opened. */
const props = defineProps<{ url?: string }>();
const emit = defineEmits<{ close: []; forgotten: [] }>();
const t = words({
  title: ['Forget remembered pages', '清除已记住的页面'],
  what: ['What to forget', '清除范围'],
  page: ['One page', '一个页面'],
  site: ['One site, with its subdomains', '一个网站（含子域名）'],
  all: ['All pages', '全部页面'],
  address: ['Address', '地址'],
  domain: ['Site', '网站'],
  everywhere: ['In every profile and browser, and not only where I search', '在所有配置文件和浏览器中清除，而不仅是当前搜索的位置'],
  open: ['A page that is still open can still be found.', '仍然打开的页面依旧能被搜到。'],
  forget: ['Forget', '清除'],
  forgetAll: ['Forget all pages', '清除全部页面'],
  forgot: ['Forgot {forgotten} {forgotten|page|pages}.', '已清除 {forgotten} 个页面。'],
  elsewhere: ['Other profiles and browsers still remember {elsewhere}.', '其他配置文件和浏览器中还有 {elsewhere} 个。'],
});

const what = ref<'page' | 'site' | 'all'>(props.url ? 'page' : 'site');
const url = ref(props.url ?? '');
const site = ref(props.url && URL.canParse(props.url) ? new URL(props.url).hostname : '');
const everywhere = ref(true);
const filter = computed(() => ({ page: { url: url.value }, site: { site: site.value }, all: {} })[what.value]);
const { busy, error, attempt } = useAttempt();

async function forget(): Promise<void> {
  const counts = await call<{ forgotten: number; elsewhere: number }>(
    'search forget', { ...filter.value, everywhere: everywhere.value }, { settings: settingsFor(lookIn.value) },
  );
  notify(t('forgot', counts) + (counts.elsewhere ? ` ${t('elsewhere', counts)}` : ''));
  emit('forgotten');
  emit('close');
}
</script>

<template>
  <UiDialog
    :title="t('title')" :action="t(what === 'all' ? 'forgetAll' : 'forget')" danger :busy="busy" :error="error" @close="emit('close')"
    @submit="attempt(forget)"
  >
    <div class="stack tight" role="radiogroup" :aria-label="t('what')">
      <label
        v-for="choice in ['page', 'site', 'all'] as const" :key="choice" class="row"
      ><input v-model="what" type="radio" name="what" :value="choice">{{ t(choice) }}</label>
    </div>
    <UiField v-if="what === 'page'" :label="t('address')"><input v-model.trim="url" type="url" required></UiField>
    <UiField v-if="what === 'site'" :label="t('domain')"><input v-model.trim="site" placeholder="bank.example" required></UiField>
    <label class="row"><input v-model="everywhere" type="checkbox">{{ t('everywhere') }}</label>
    <p class="muted small">{{ t('open') }}</p>
  </UiDialog>
</template>
