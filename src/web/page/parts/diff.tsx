import { useState } from "preact/hooks";
import { useRead } from "../server.ts";
import { Fault } from "./notes.tsx";

const OPEN_FILES = 5;
const LINES_AT_A_TIME = 400;
const KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };

/** The user approves what this shows, so a character that hides or reorders text is spelled out and not dropped. */
const HIDING = /[^\P{Cc}\t\r\n]|\r(?!$)|[\u202a-\u202e\u2066-\u2069]/gu;
const spelled = (line: string): string =>
  line.replace(HIDING, (found) => `‹U+${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`);

export function TaskDiff({ id }: { id: string }) {
  const { data, fault } = useRead("diff", { id });
  if (data === undefined) return fault ? <p class="muted">{fault}</p> : <p class="muted">Reading the change…</p>;
  const files = data.split(/(?<=\n)(?=diff --git )/).filter(Boolean);
  return (
    <div class="diff">
      <Fault text={fault} />
      {files.length === 0 && <p class="muted">No changed file is on record.</p>}
      {files.map((text, n) => (
        <FileDiff key={n} text={text} opens={n < OPEN_FILES} />
      ))}
    </div>
  );
}

function FileDiff({ text, opens }: { text: string; opens: boolean }) {
  const [open, setOpen] = useState(opens);
  const [limit, setLimit] = useState(LINES_AT_A_TIME);
  const [heading = "", ...rest] = text.replace(/\n$/, "").split("\n");
  const firstHunk = rest.findIndex((line) => line.startsWith("@@"));
  const lines = rest.filter((line, n) => (firstHunk >= 0 && n >= firstHunk) || !/^(index|---|\+\+\+) /.test(line));
  const count = (sign: string): number => lines.filter((line) => line[0] === sign).length;
  const name = /^diff --git a\/(.*) b\/\1$/.exec(heading)?.[1] ?? heading.replace("diff --git ", "");
  return (
    <details open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <code>{spelled(name)}</code>
        <span class="good">+{count("+")}</span>
        <span class="bad">−{count("-")}</span>
      </summary>
      <pre>
        {open &&
          lines.slice(0, limit).map((line, n) => (
            <span key={n} class={KINDS[line.charAt(0)] ?? (line[0] === " " ? undefined : "hunk")}>
              {spelled(line)}
            </span>
          ))}
      </pre>
      {lines.length > limit && (
        <button type="button" class="more" onClick={() => setLimit(limit * 5)}>
          Show more of the {lines.length - limit} lines left
        </button>
      )}
    </details>
  );
}
