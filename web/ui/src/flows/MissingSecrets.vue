<script setup lang="ts">
// The secrets that a run would be refused for, each with a way to store it.
import { computed, shallowRef } from 'vue';
import UiButton from '../base/UiButton.vue';
import UiIcon from '../base/UiIcon.vue';
import { words } from '../base/words';
import { useLoaded } from '../client/loading';
import SecretDialog from '../managers/SecretDialog.vue';
import { listSecrets, type Secret, secretPrefix } from '../managers/secrets';
import type { Inspection } from './model';

const props = defineProps<{ inspection: Inspection; values: Record<string, string> }>();
const emit = defineEmits<{ stored: [] }>();
const t = words({
  missing: ['The secret {name} is not stored yet.', '密钥 {name} 尚未存储。'], store: ['Store it', '去存储'],
});
const { value: stored, reload } = useLoaded(listSecrets);
const storing = shallowRef<Secret>();

const missing = computed(() => {
  const { variables, commands } = props.inspection;
  const named = [
    ...variables.filter(({ type }) => type === 'secret').map(one => ({ variable: one.name, value: props.values[one.name] ?? one.default })),
    ...commands.map(({ args }) => ({ variable: '', value: typeof args.value === 'string' ? args.value : '' })),
  ];
  const lacking = new Map<string, Secret>();
  for (const { variable, value } of named) {
    const name = value.startsWith(secretPrefix) ? value.slice(secretPrefix.length) : '';
    // A recording names a password's secret after its site and its variable.
    const domains = variable && name.endsWith(`-${variable}`) ? [name.slice(0, -variable.length - 1)] : [];
    if (/^[^$]+$/.test(name) && stored.value?.every(other => other.name !== name)) lacking.set(name, { name, domains });
  }
  return [...lacking.values()];
});
</script>

<template>
  <div v-for="secret in missing" :key="secret.name" class="banner warn">
    <UiIcon name="key" />
    <p class="grow">{{ t('missing', { name: secret.name }) }}</p>
    <UiButton @click="storing = secret">{{ t('store') }}</UiButton>
  </div>
  <SecretDialog v-if="storing" :secret="storing" @close="storing = undefined" @stored="emit('stored'); reload()" />
</template>
