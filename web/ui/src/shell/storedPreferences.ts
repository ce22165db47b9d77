import { watch } from 'vue';
import { notify } from '../base/notices';
import { chosenLanguage, theme } from '../base/preferences';
import { call, connection } from '../client/client';

interface Stored {
  theme?: typeof theme.value;
  language?: typeof chosenLanguage.value;
}

/** deckhand keeps the theme and the language. The browser's copy, which is lost with the port, only serves the first paint. */
export function useStoredPreferences(): void {
  let stored: Stored = {};
  watch(() => connection.epoch, async () => {
    stored = await call<Stored>('ui preferences');
    [theme.value, chosenLanguage.value] = [stored.theme ?? theme.value, stored.language ?? chosenLanguage.value];
  });
  for (const [name, choice] of [['theme', theme], ['language', chosenLanguage]] as const) {
    watch(choice, chosen => {
      if (chosen === stored[name]) return;
      stored = { ...stored, [name]: chosen };
      call('ui preferences', { [name]: chosen }).catch(notify);
    });
  }
}
