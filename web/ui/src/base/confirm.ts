import { shallowRef } from 'vue';
import { say } from './words';

interface Question {
  title: string;
  text?: string;
  /** The words on the button that says yes. */
  action: string;
  danger?: boolean;
}

export const asked = shallowRef<Question & { answer(yes: boolean): void }>();

/** Puts a question to the person, in a dialog that the shell shows. */
export function confirm(question: Question): Promise<boolean> {
  asked.value?.answer(false);
  return new Promise(resolve => {
    asked.value = {
      ...question,
      answer(yes) {
        asked.value = undefined;
        resolve(yes);
      },
    };
  });
}

export function confirmDiscarding(): Promise<boolean> {
  return confirm({ title: say(['Leave without saving?', '不保存就离开？']), action: say(['Discard the changes', '放弃更改']), danger: true });
}
