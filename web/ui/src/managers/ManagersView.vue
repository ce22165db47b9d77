<script setup lang="ts">
import { computed } from 'vue';
import { route } from '../base/route';
import UiTabs from '../base/UiTabs.vue';
import { words } from '../base/words';
import MarkerManager from './MarkerManager.vue';
import ScriptManager from './ScriptManager.vue';
import SearchManager from './SearchManager.vue';
import SecretManager from './SecretManager.vue';

const t = words({
  title: ['Managers', '管理'], userscripts: ['Userscripts', '用户脚本'], markers: ['Markers', '标记'], search: ['Search', '搜索'],
  secrets: ['Secrets', '密钥'],
});
const part = computed(() => route.value[1] ?? 'userscripts');
</script>

<template>
  <div class="page">
    <h1>{{ t('title') }}</h1>
    <UiTabs
      view="managers" :label="t('title')" :current="part"
      :parts="{ userscripts: t('userscripts'), markers: t('markers'), search: t('search'), secrets: t('secrets') }"
    />
    <MarkerManager v-if="part === 'markers'" />
    <SearchManager v-else-if="part === 'search'" />
    <SecretManager v-else-if="part === 'secrets'" />
    <ScriptManager v-else />
  </div>
</template>
