// What natives.go gives the runtime.
declare module 'native' {
  /** Sends a request to the host. Its answer is delivered under the id that this returns. */
  export function request(op: string, json: string): number;
  export function notify(op: string, json: string): void;
  export function startTimer(millis: number): number;
  export function forget(id: number): void;
  export function zod(): typeof import('zod').z;
  export function missing(module: string): string;
  export function encodeText(text: string): ArrayBuffer;
  export function decodeText(bytes: Uint8Array, encoding: string): string;
  export function toBase64(bytes: Uint8Array): string;
  export function fromBase64(text: string): ArrayBuffer;
  /** Gives the parts of an address, after setting the one that is named, if any is. A malformed one has none. */
  export function parseURL(text: string, base: string, part: string, value: string): Record<string, string> | null;
  export function randomize(bytes: Uint8Array): void;
}
