// Turns a person's events into those of `live input`, and sends them in order.
import { notify } from '../base/notices';
import { CommandError, request } from '../client/client';

type Touch = { type: string } & Record<string, string | number | undefined>;

/** What the browser draws outside the picture: a select's list or, with no options, a file chooser. */
export interface Picker {
  options?: { index: number; label: string; chosen: boolean }[];
  multiple?: boolean;
}

const maxAtOnce = 1000;

/** One call is under way at a time, since calls may overtake each other. Moves that wait meanwhile become one. */
export function touchSender(tab: object, onPicker: (picker: Picker) => void): (touch: Touch) => void {
  const waiting: Touch[] = [];
  let sending = false;
  async function drain(): Promise<void> {
    sending = true;
    while (waiting.length > 0) {
      const { data, error } = await request<{ picker: Picker | null } | null>('live input', {
        ...tab, events: waiting.splice(0, maxAtOnce),
      });
      // The view shows an open dialog, and a closed tab, by itself.
      if (error && !['DIALOG_OPEN', 'NOT_FOUND'].includes(error.code)) notify(new CommandError(error.code, error.message));
      if (!error && data?.picker) onPicker(data.picker);
    }
    sending = false;
  }
  return touch => {
    if (touch.type === 'move' && waiting.at(-1)?.type === 'move') waiting.pop();
    waiting.push(touch);
    if (!sending) void drain();
  };
}

export function modifiersOf({ altKey, ctrlKey, metaKey, shiftKey }: MouseEvent | KeyboardEvent): number {
  return Number(altKey) + 2 * Number(ctrlKey) + 4 * Number(metaKey) + 8 * Number(shiftKey);
}

/** Undefined for a key that this browser must handle itself: the input method's, and the one that pastes. */
export function keyTouch(event: KeyboardEvent): Touch | undefined {
  const { key, code, type } = event;
  const commands = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- pages still read it, and the protocol needs it
  const number = event.keyCode;
  const takenByInputMethod = 229;
  if (event.isComposing || number === takenByInputMethod || key === 'Dead' || commands && key.toLowerCase() === 'v') return undefined;
  const typed = key === 'Enter' ? '\r' : /^.$/u.test(key) ? key : '';
  return { type, key, code, key_code: number, modifiers: modifiersOf(event), text: commands ? '' : typed };
}
