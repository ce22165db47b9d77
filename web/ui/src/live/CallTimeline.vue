<script setup lang="ts">
import { computed, ref } from 'vue';
import { legible } from '../base/legible';
import { worded } from '../base/messages';
import UiIcon from '../base/UiIcon.vue';
import { clockTime, duration, words } from '../base/words';
import { type Call, calls, type Session, titleOf } from './feed';

const props = defineProps<{ session?: Session }>();
const t = words({
  title: ['Timeline', '时间线'],
  all: ['All sessions', '所有会话'],
  none: ['Calls appear here as they happen.', '调用发生时会显示在这里。'],
  running: ['running', '运行中'],
  you: ['you', '你'],
});
const all = ref(true);
/** The latest call first, with its steps below it in their order. */
const shown = computed(() => {
  const known = new Set(calls.value.map(({ id }) => id));
  const stepsOf = Map.groupBy(calls.value, ({ parent = 0 }) => known.has(parent) ? parent : 0);
  const withSteps = (call: Call): Call[] => [call, ...(stepsOf.get(call.id) ?? []).toReversed().flatMap(withSteps)];
  return (stepsOf.get(0) ?? []).filter(call => all.value || !props.session || call.session?.id === props.session.id).flatMap(withSteps);
});
const briefOf = ({ code, result, detail = '' }: Call) => !code && result ? worded(result) : legible(detail);
</script>

<template>
  <section class="card timeline">
    <header class="row">
      <h2 class="grow">{{ t('title') }}</h2>
      <label v-if="session" class="row small muted"><input v-model="all" type="checkbox">{{ t('all') }}</label>
    </header>
    <ol v-if="shown.length" tabindex="0" :aria-label="t('title')">
      <li v-for="call in shown" :key="call.id" :class="[call.running ? 'info' : call.code ? 'bad' : 'good', { step: call.parent }]">
        <UiIcon class="toned" :name="call.running ? 'clock' : call.code ? 'alert' : 'check'" />
        <div>
          <p class="row">
            <b class="clipped">{{ call.command }}</b>
            <span v-if="call.front === 'ui' && !call.parent" class="badge info">{{ t('you') }}</span>
            <span class="when muted small">{{ call.running ? t('running') : duration(call.ms) }} · {{ clockTime(call.began) }}</span>
          </p>
          <p v-if="call.session && !call.parent" class="owner small clipped">{{ titleOf(call.session) }}</p>
          <p class="small muted brief" :title="legible(call.detail ?? '')">{{ briefOf(call) }}</p>
          <p v-if="call.code" class="small toned lines">{{ call.code }}: {{ worded(call.result ?? '') }}</p>
        </div>
      </li>
    </ol>
    <p v-else class="none muted">{{ t('none') }}</p>
  </section>
</template>

<style scoped>
.card.timeline { display: flex; flex-direction: column; max-height: calc(100dvh - 2 * var(--space-5)); padding: 0; }
header, .none { padding: var(--space-3) var(--space-4); }
header { border-bottom: 1px solid var(--color-border); }
ol { padding-block: var(--space-2); overflow: auto; }
li { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: var(--space-2); padding: 6px var(--space-4); }
li > .icon { margin-top: 2px; }
.step { padding-left: calc(var(--space-4) + var(--space-4)); }
b { font-weight: 600; }
.when { flex: none; margin-left: auto; font-variant-numeric: tabular-nums; }
.brief { display: -webkit-box; overflow: hidden; -webkit-box-orient: vertical; -webkit-line-clamp: 2; }
</style>
