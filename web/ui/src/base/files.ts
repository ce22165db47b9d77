import { say } from './words';

const maxMegabytes = 8;

export function download(name: string, content: BlobPart): void {
  const link = Object.assign(document.createElement('a'), { download: name, href: URL.createObjectURL(new Blob([content])) });
  link.click();
  URL.revokeObjectURL(link.href);
}

export function checkSize(files: File[]): void {
  if (files.reduce((sum, file) => sum + file.size, 0) <= maxMegabytes << 20) return;
  throw new Error(
    say(['{names}: over the limit of {most} MB', '{names}：超过 {most} MB 的上限'], {
      names: files.map(file => file.name).join(', '), most: maxMegabytes,
    }),
  );
}

/** The bytes as they are, since deckhand knows more encodings than a page does. */
export async function base64Of(file: File): Promise<string> {
  checkSize([file]);
  let binary = '';
  for (const byte of new Uint8Array(await file.arrayBuffer())) binary += String.fromCharCode(byte);
  return btoa(binary);
}

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(base64), char => char.charCodeAt(0));
}
