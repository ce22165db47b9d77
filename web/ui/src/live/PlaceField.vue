<script setup lang="ts">
import { computed } from 'vue';
import UiField from '../base/UiField.vue';
import { words } from '../base/words';
import { inExtension } from '../client/client';
import { sessions, titleOf } from './feed';
import { newWindow, placeOf, thisTab } from './places';

/** With `agents`, it offers their private sessions too. */
const props = defineProps<{ agents?: boolean }>();
const place = defineModel<string>({ required: true });
const t = words({
  where: ['Where', '位置'],
  thisTab: ['In this browser', '在此浏览器中'],
  newWindow: ['In a window of its own', '在独立窗口中'],
  session: ['In the session {name}', '在会话 {name} 中'],
});
const names = computed(() => [...new Set(['default', place.value, ...sessions.value?.flatMap(session => session.name ?? []) ?? []])]
  .filter(name => name !== thisTab && name !== newWindow && !name.startsWith('#')));
const unnamed = computed(() => props.agents ? sessions.value?.filter(session => !session.name && !session.is_sites) : []);
</script>

<template>
  <UiField :label="t('where')">
    <select v-model="place">
      <option v-if="inExtension" :value="thisTab">{{ t('thisTab') }}</option>
      <option v-for="name in names" :key="name" :value="name">{{ t('session', { name }) }}</option>
      <option v-for="session in unnamed" :key="session.id" :value="placeOf(session)">{{ titleOf(session) }}</option>
      <option :value="newWindow">{{ t('newWindow') }}</option>
    </select>
  </UiField>
</template>
