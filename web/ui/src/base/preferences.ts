import { computed, type Ref, ref, watch } from 'vue';

/** A choice that this browser remembers. */
export function remembered<T extends string>(name: string, usual: T): Ref<T> {
  const choice = ref(localStorage.getItem(name) ?? usual) as Ref<T>;
  watch(choice, chosen => { localStorage.setItem(name, chosen); });
  return choice;
}

export const theme = remembered<'auto' | 'light' | 'dark'>('theme', 'auto');
export const chosenLanguage = remembered<'auto' | 'en' | 'zh'>('language', 'auto');
export const language = computed(() =>
  (chosenLanguage.value === 'auto' ? navigator.language : chosenLanguage.value).startsWith('zh') ? 'zh-CN' : 'en',
);
