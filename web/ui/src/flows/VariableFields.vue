<script setup lang="ts">
// A field for each of a flow's variables. Only what the person changes is in the model, so the rest keep their defaults.
import UiField from '../base/UiField.vue';
import { words } from '../base/words';
import MissingSecrets from './MissingSecrets.vue';
import type { Inspection, Variable } from './model';

/** With `optional`, a value may come from elsewhere: a file's column, or the run that is resumed. */
const props = defineProps<{ inspection: Inspection; secretsOnly?: boolean; optional?: boolean }>();
const values = defineModel<Record<string, string>>({ required: true });
const emit = defineEmits<{ stored: [] }>();
const t = words({
  list: ['A list, as in ["a", "b"]', '列表，例如 ["a", "b"]'],
  secret: ['secret:NAME uses a stored secret', 'secret:NAME 使用已存储的密钥'],
});

const valueOf = (variable: Variable) => values.value[variable.name] ?? (props.optional ? '' : variable.default);
const choicesOf = (variable: Variable) => variable.enum ?? (variable.type === 'boolean' ? ['true', 'false'] : undefined);
const hintOf = ({ description, type }: Variable) => description || (type === 'list' || type === 'secret' ? t(type) : '');

function set({ name }: Variable, event: Event): void {
  const { value } = event.target as HTMLInputElement;
  const isGiven = ([key, text]: [string, string]) => key !== name || text !== '' || !props.optional;
  values.value = Object.fromEntries(Object.entries({ ...values.value, [name]: value }).filter(isGiven));
}
</script>

<template>
  <template v-for="variable in inspection.variables" :key="variable.name">
    <UiField v-if="!secretsOnly || variable.type === 'secret'" :label="variable.name" :hint="hintOf(variable)">
      <select
        v-if="choicesOf(variable)" :value="valueOf(variable)" :required="variable.required && !optional" @change="set(variable, $event)"
      >
        <option v-for="choice in choicesOf(variable)" :key="choice">{{ choice }}</option>
      </select>
      <input
        v-else :value="valueOf(variable)"
        :type="variable.type === 'secret' && !valueOf(variable).startsWith('secret:') ? 'password' : 'text'"
        :required="variable.required && !optional" :placeholder="optional ? variable.default : ''" autocomplete="off"
        @input="set(variable, $event)"
      >
    </UiField>
  </template>
  <MissingSecrets v-if="!secretsOnly" :inspection="inspection" :values="values" @stored="emit('stored')" />
</template>
