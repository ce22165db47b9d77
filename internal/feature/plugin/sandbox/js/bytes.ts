// Bytes, which cross to the host in base64.

import * as native from 'native';
import { unsupported } from './host';

/** Where Playwright gives a Buffer. A plain array would answer toString('base64') with a list of numbers. */
export class Bytes extends Uint8Array<ArrayBuffer> {
  override toString(encoding = 'utf-8') {
    const bytes = new Uint8Array(this.buffer, this.byteOffset, this.byteLength);
    if (encoding === 'base64') return native.toBase64(bytes);
    if (encoding === 'hex') return Array.from(bytes, byte => byte.toString(16).padStart(2, '0')).join('');
    return native.decodeText(bytes, encoding);
  }
}

export const fromBase64 = (text: string | null | undefined) => new Bytes(native.fromBase64(text ?? ''));

export const bytesOf = (data: ArrayBuffer | ArrayBufferView) =>
  ArrayBuffer.isView(data) ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength) : new Uint8Array(data);

export function toBase64(content: unknown): string {
  if (typeof content === 'string') return toBase64(native.encodeText(content));
  if (ArrayBuffer.isView(content) || content instanceof ArrayBuffer) return native.toBase64(bytesOf(content));
  throw unsupported('content that is neither a string nor bytes');
}
