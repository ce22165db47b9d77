<script setup lang="ts">
// A field for each of a flow's variables. Only what the person changes is in the model, so the rest keep their defaults.
import UiField from '../base/UiField.vue';
import { words } from '../base/words';
import type { Variable } from './model';

defineProps<{ variables: Variable[]; secretsOnly?: boolean }>();
const values = defineModel<Record<string, string>>({ required: true });
const t = words({
  list: ['A list, as in ["a", "b"]', '列表，例如 ["a", "b"]'],
  secret: ['secret:NAME uses a stored secret', 'secret:NAME 使用已存储的密钥'],
});

const valueOf = (variable: Variable) => values.value[variable.name] ?? variable.default;
const choicesOf = (variable: Variable) => variable.enum ?? (variable.type === 'boolean' ? ['true', 'false'] : undefined);
const hintOf = ({ description, type }: Variable) => description || (type === 'list' || type === 'secret' ? t(type) : '');

function set({ name }: Variable, event: Event): void {
  values.value = { ...values.value, [name]: (event.target as HTMLInputElement).value };
}
</script>

<template>
  <template v-for="variable in variables" :key="variable.name">
    <UiField v-if="!secretsOnly || variable.type === 'secret'" :label="variable.name" :hint="hintOf(variable)">
      <select v-if="choicesOf(variable)" :value="valueOf(variable)" :required="variable.required" @change="set(variable, $event)">
        <option v-for="choice in choicesOf(variable)" :key="choice">{{ choice }}</option>
      </select>
      <input
        v-else :value="valueOf(variable)"
        :type="variable.type === 'secret' && !valueOf(variable).startsWith('secret:') ? 'password' : 'text'"
        :required="variable.required && !secretsOnly" autocomplete="off" @input="set(variable, $event)"
      >
    </UiField>
  </template>
</template>
