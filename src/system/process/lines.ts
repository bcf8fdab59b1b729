/** Longer than any event of an agent CLI; a progress bar that never ends its line must not fill the memory. */
const LONGEST_LINE = 32 * 1024 * 1024;

export interface Lines {
  add(text: string): void;
  flush(): void;
}

export function splitLines(onLine: (line: string) => void): Lines {
  let pending = "";
  const flush = () => {
    const line = pending;
    pending = "";
    if (line.trim()) onLine(line);
  };
  return {
    flush,
    add(text) {
      text.split("\n").forEach((piece, index) => {
        if (index > 0 || pending.length > LONGEST_LINE) flush();
        pending += piece;
      });
    },
  };
}
