<script setup lang="ts">
// Which element a step should act on: one that its failure suggests, or one that the person picks.
import { computed, ref, shallowRef } from 'vue';
import { legible } from '../base/legible';
import { splitUnquoted } from '../base/messages';
import UiButton from '../base/UiButton.vue';
import { words } from '../base/words';
import PickDialog from '../live/PickDialog.vue';
import type { Picked } from '../live/picking';

const props = defineProps<{ failure: string; place: string }>();
/** The element's number in the session. */
const chosen = defineModel<string>({ required: true });
const t = words({
  title: ['The element to use instead', '改用的元素'],
  pick: ['Pick on the page', '在页面上选取'],
  picked: ['The one that I picked: {target}', '我选取的元素：{target}'],
});

const suggested = computed(() => {
  const [, listed = ''] = /(?:^the likeliest|choose by number): (.*)/m.exec(props.failure) ?? [];
  return splitUnquoted(listed, /(; )/).flatMap(entry => {
    const [, value, label] = /^(\d+) is (.+)/.exec(entry) ?? [];
    return value && label ? [{ value, label: legible(label) }] : [];
  });
});
const picking = ref(false);
const own = shallowRef<{ value: string; label: string }[]>([]);
const choices = computed(() => [...suggested.value.filter(({ value }) => value !== own.value[0]?.value), ...own.value]);

function picked({ index, target }: Picked): void {
  const value = String(index);
  [own.value, chosen.value, picking.value] = [[{ value, label: t('picked', { target: legible(target) }) }], value, false];
}
</script>

<template>
  <div class="stack tight" role="radiogroup" :aria-label="t('title')">
    <h3>{{ t('title') }}</h3>
    <label v-for="{ value, label } in choices" :key="value" class="row">
      <input v-model="chosen" type="radio" name="element" :value="value" required>{{ label }}
    </label>
  </div>
  <div><UiButton icon="target" @click="picking = true">{{ t('pick') }}</UiButton></div>
  <PickDialog v-if="picking" :title="t('title')" :at="place" @close="picking = false" @picked="picked" />
</template>
