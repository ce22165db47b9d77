// What deckhand makes of the text: its first mistake, and the names of parameters that are given as words.
import { computed, type Ref, shallowReactive, shallowRef, watch } from 'vue';
import { request } from '../client/client';
import type { Inspection } from '../flows/model';
import { type Draft, shown } from './draft';
import { allSteps, type Step } from './steps';

const typingPause = 200;

export function useInspection(draft: Draft, name: Ref<string>) {
  const latest = shallowRef<Inspection>();
  // By the words themselves, so that it holds while the rest of the text changes.
  const namedArgs = shallowReactive(new Map<string, Record<string, unknown>>());
  const wordsOf = (step: Step) => `${step.action} ${shown(step.get(step.action))}`;

  async function inspect(yaml: string): Promise<void> {
    const { data, error } = await request<Inspection>('flow inspect', { name: name.value || 'new', yaml });
    if (yaml !== draft.text.value) return;
    latest.value = error ? { mistake: error.message, toolsets: [], variables: [], commands: [] } : data;
    // Both lists are in the order of the text, and a line may hold several steps.
    const left = [...latest.value.commands];
    for (const step of draft.isEditable.value ? allSteps(draft.doc.value) : []) {
      const at = left.findIndex(({ line }) => line === draft.lineOf(step.node));
      const args = at < 0 || ['then', 'for_each', 'while'].includes(step.action) ? undefined : left.splice(at, 1)[0]?.args;
      if (args && Object.keys(args).length > 0) namedArgs.set(wordsOf(step), args);
    }
  }

  watch(draft.text, (yaml, _, onCleanup) => {
    const timer = setTimeout(() => void inspect(yaml), latest.value ? typingPause : 0);
    onCleanup(() => { clearTimeout(timer); });
  }, { immediate: true });

  return {
    mistake: computed(() => latest.value?.mistake),
    namedArgsOf: (step: Step) => namedArgs.get(wordsOf(step)),
    /** Where the flow begins, for a person who must open a page to pick from. */
    site: computed(() => {
      const url = latest.value?.commands.find(({ command }) => command === 'goto')?.args.url;
      return typeof url === 'string'
        ? url.replace(/\$\{(\w+)\}/g, (_, variable) => latest.value?.variables.find(one => one.name === variable)?.default ?? '')
        : undefined;
    }),
  };
}
