// A field of YAML holds its text until that is valid. Whatever would use the flow, or take the field away, waits for it.
import { computed, inject, type InjectionKey, onScopeDispose, provide, type Ref, shallowReactive } from 'vue';

interface Field {
  /** What the person has typed, and the flow does not have yet. */
  pending: Ref<string | undefined>;
  /** Gives the flow that text, or else shows its mistake and returns false. */
  commit(): boolean;
}

const key: InjectionKey<Set<Field>> = Symbol('fields');

export function provideFields() {
  const fields = shallowReactive(new Set<Field>());
  provide(key, fields);
  return {
    arePending: computed(() => [...fields].some(field => field.pending.value !== undefined)),
    commit: () => [...fields].every(field => field.commit()),
  };
}

export function useField(field: Field): void {
  const fields = inject(key);
  fields?.add(field);
  onScopeDispose(() => fields?.delete(field));
}
