import { refuseNewer, START, sumAfter } from "./journal.ts";

/** One history: a chain of journal lines with matching checksums. */
export type Side = string[];

export interface Sides {
  /** In the order that they start to differ in. A sound journal is one side. */
  sides: [Side, ...Side[]];
  /** The number of the first line that belongs to none. */
  stray?: number;
}

interface Link {
  line: string;
  sum: string;
  previous?: Link;
}

const CONFLICT_MARK = /^[<|=>]{7}/;

/** Splits a journal in which git or a person has mixed two histories. The checksums show which line follows which. */
export function sidesIn(text: string): Sides {
  const root: Link = { line: "", sum: START.sum };
  const bySeq = new Map([[0, [root]]]);
  const tips = [root];
  const lines = text.split("\n").map((line) => line.trim());
  let stray: number | undefined;
  for (const [index, line] of lines.entries()) {
    if (!line || CONFLICT_MARK.test(line)) continue;
    refuseNewer(line, index + 1);
    const seq = Number(/"seq":(\d+)/.exec(line)?.[1]);
    const peers = bySeq.get(seq) ?? [];
    if (peers.some((peer) => peer.line === line)) continue;
    const [link] = (bySeq.get(seq - 1) ?? []).flatMap((previous) => {
      const sum = sumAfter(previous.sum, line);
      return sum ? [{ line, sum, previous }] : [];
    });
    if (link) {
      bySeq.set(seq, [...peers, link]);
      const tip = tips.indexOf(link.previous);
      tips[tip < 0 ? tips.length : tip] = link;
    } else if (index < lines.length - 1 || /"sum":"\w+"\}$/.test(line)) stray ??= index + 1;
  }
  return { sides: tips.map(sideOf) as Sides["sides"], stray };
}

/** How many commits two sides start with in common. */
export function shared(a: Side, b: Side): number {
  const differs = a.findIndex((line, n) => line !== b[n]);
  return differs < 0 ? a.length : differs;
}

export const startsWith = (side: Side, start: Side): boolean => shared(start, side) === start.length;

export const sideText = (side: Side): string => side.map((line) => `${line}\n`).join("");

function sideOf(tip: Link): Side {
  const lines: string[] = [];
  for (let link = tip; link.previous; link = link.previous) lines.push(link.line);
  return lines.reverse();
}
