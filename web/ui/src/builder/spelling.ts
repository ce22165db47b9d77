// The YAML library writes every line anew. This gives the lines that an edit left alone their old form again.

const bare = (line: string) => line.replace(/\s+/g, '');
/** The columns at which a line begins, and at which what follows its dashes does. */
const columnsOf = (line: string) => [line.search(/\S|$/), /^ *(- +)*/.exec(line)?.[0].length ?? 0] as const;

/** The file's own way to indent, which new lines follow. */
export function indentationOf(text: string): { indent: number; indentSeq: boolean } {
  const nested = /^\w+: *(?:#.*)?\n(?: *(?:#.*)?\n)*( +)[^\s#]/m.exec(text);
  return { indent: Math.max(nested?.[1]?.length ?? 2, 2), indentSeq: !/^steps:.*\n(\s*#.*\n)*-/m.test(text) };
}

/** How far a new line must move: as far as an old one of its block has, or else the one that it lies within. */
function shiftFor(at: number, lines: string[], olds: (string | undefined)[]): number {
  const [depth] = columnsOf(lines[at] ?? '');
  let within: number | undefined;
  for (const way of [-1, 1]) {
    for (let i = at + way; i >= 0 && i < lines.length; i += way) {
      const line = lines[i] ?? '', old = olds[i], now = columnsOf(line);
      if (/^\s*(#|$)/.test(line)) continue;
      const shiftOf = (column: 0 | 1) =>
        old === undefined ? shiftFor(i, lines.slice(0, i + 1), olds) : columnsOf(old)[column] - now[column];
      if (old !== undefined && now[0] === depth) return shiftOf(0);
      if (now[0] >= depth) continue;
      if (way < 0) within = shiftOf(now[1] <= depth ? 1 : 0);
      break;
    }
  }
  return within ?? 0;
}

/** `rewrite` is how the library would write a text. It would write what is returned just as `edited`. */
export function respell(edited: string, original: string, rewrite: (text: string) => string | undefined): string {
  const byLetters = Map.groupBy(original.split('\n'), bare), spellings = new Map<string, string[]>();
  for (const line of rewrite(original)?.split('\n') ?? []) {
    const was = bare(line) && byLetters.get(bare(line))?.shift();
    if (was) spellings.set(line, [...spellings.get(line) ?? [], was]);
  }
  const lines = edited.split('\n'), olds = lines.map(line => spellings.get(line)?.shift());
  const respelled = lines
    .map((line, i) => olds[i] ?? (line && ' '.repeat(Math.max(columnsOf(line)[0] + shiftFor(i, lines, olds), 0)) + line.trimStart()))
    .join('\n');
  const meant = rewrite(edited);
  return meant !== undefined && rewrite(respelled) === meant ? respelled : edited;
}
