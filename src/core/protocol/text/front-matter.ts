export type FrontMatter =
  /** `line` is the number of the header's first line. */
  { kind: "closed"; header: string[]; line: number; body: string } | { kind: "open" } | { kind: "none" };

/** Splits text with LF line ends at the two `---` lines around its header. */
export function frontMatter(text: string): FrontMatter {
  const opening = /^\s*-{3,}[^\S\n]*(?:\n|$)/.exec(text)?.[0];
  if (opening === undefined) return { kind: "none" };
  const rest = `\n${text.slice(opening.length)}`;
  const closing = /\n-{3,}[^\S\n]*(?:\n|$)/.exec(rest);
  if (!closing) return { kind: "open" };
  return {
    kind: "closed",
    header: rest.slice(0, closing.index).split("\n").slice(1),
    line: opening.split("\n").length,
    body: rest.slice(closing.index + closing[0].length),
  };
}
