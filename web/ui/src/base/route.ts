import { shallowRef } from 'vue';

function read(): string[] {
  try {
    return location.hash.startsWith('#/') ? location.hash.slice(2).split('/').map(decodeURIComponent) : [];
  } catch {
    return [];
  }
}

/** The parts of the address after #/. The first names the view, and the rest are that view's own. */
export const route = shallowRef(read());

let mayLeave: (() => Promise<boolean>) | undefined;

addEventListener('hashchange', () => {
  const wanted = location.hash;
  if (wanted.startsWith('#key=')) {
    location.reload();
  } else if (mayLeave) {
    history.replaceState(null, '', href(...route.value));
    void mayLeave().then(yes => {
      if (yes) [mayLeave, location.hash] = [undefined, wanted];
    });
  } else {
    route.value = read();
  }
});

export function href(...parts: string[]): string {
  return '#/' + parts.map(encodeURIComponent).join('/');
}

export function go(...parts: string[]): void {
  location.hash = href(...parts);
}

/** Like go, but the address that is left is no place to come back to. */
export function become(...parts: string[]): void {
  location.replace(href(...parts));
}

/** Has the person asked before the view changes, or no longer. */
export function guardLeaving(ask?: () => Promise<boolean>): void {
  mayLeave = ask;
}
