const largestFile = 8 << 20;

export function download(name: string, text: string): void {
  const link = Object.assign(document.createElement('a'), { download: name, href: URL.createObjectURL(new Blob([text])) });
  link.click();
  URL.revokeObjectURL(link.href);
}

/** The bytes as they are, since deckhand knows more encodings than a page does. */
export async function base64Of(file: File): Promise<string> {
  if (file.size > largestFile) throw new Error(`${file.name} is larger than the limit of ${String(largestFile >> 20)} MB`);
  let binary = '';
  for (const byte of new Uint8Array(await file.arrayBuffer())) binary += String.fromCharCode(byte);
  return btoa(binary);
}
