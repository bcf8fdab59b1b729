import { Fragment } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { DiffFile } from "../../../api/dashboard/diff-files.ts";
import { type DiffLine, diffLines, lineCount, spelled } from "../diff-lines.ts";
import { CommentBox, type Comments, isOn, placeOf } from "./line-comments.tsx";

const LINES_AT_A_TIME = 400;
const LINE_REM = 1.21;

interface Props {
  file: DiffFile;
  atOnce: boolean;
  comments?: Comments;
}

export const Counts = ({ added, removed }: Pick<DiffFile, "added" | "removed">) => (
  <span class="counts">
    <span class="good">+{added}</span> <span class="bad">−{removed}</span>
  </span>
);

export function FileDiff({ file, atOnce, comments }: Props) {
  const [open, setOpen] = useState(file.role !== "generated");
  const [near, setNear] = useState(atOnce);
  const [limit, setLimit] = useState(LINES_AT_A_TIME);
  const element = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    if (near || !element.current) return undefined;
    const root = element.current.closest("dialog");
    const observer = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && setNear(true),
      { root, rootMargin: "800px" },
    );
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [near]);

  const lines = useMemo(() => (open && near ? diffLines(file, limit) : []), [file, limit, open, near]);
  const total = lineCount(file);
  const own = comments?.list.filter((comment) => comment.file === file.path) ?? [];
  const draw = (line: DiffLine, n: number) => {
    const comment = own.find((each) => isOn(each, line));
    const add = comments && line.number !== undefined && (() => comments.add(file.path, line));
    return (
      <Fragment key={n}>
        <div class={`code-line ${line.kind}`}>
          {add ? (
            <button type="button" tabIndex={n === 0 ? 0 : -1} aria-label={`Comment on ${placeOf(line)}`} onClick={add}>
              {line.number}
            </button>
          ) : (
            <i>{line.number}</i>
          )}
          <span>
            {line.sign}
            {line.pieces.map((piece) => (piece.class ? <span class={piece.class}>{piece.text}</span> : piece.text))}
          </span>
        </div>
        {comment && comments && <CommentBox comment={comment} comments={comments} />}
      </Fragment>
    );
  };
  return (
    <details
      ref={element}
      open={open}
      aria-label={file.path}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>
        <code>{spelled(file.path)}</code>
        {[...(file.role === "source" ? [] : [file.role]), ...file.notes].map((note) => (
          <span key={note} class="tag">
            {spelled(note)}
          </span>
        ))}
        <Counts {...file} />
      </summary>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it moves the focus among the buttons inside it */}
      <div class="code" style={{ minHeight: `${Math.min(total, limit) * LINE_REM}rem` }} onKeyDown={moveByArrows}>
        {lines.map(draw)}
      </div>
      {total > limit && (
        <button type="button" class="more" onClick={() => setLimit(limit * 5)}>
          Show more of the {total - limit} lines left
        </button>
      )}
    </details>
  );
}

/** Tab stops once in a file, and the arrows go on from there. */
function moveByArrows(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const buttons = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>(".code-line > button")];
  const at = buttons.indexOf(event.target as HTMLElement);
  if (!step || at < 0) return;
  event.preventDefault();
  buttons[at + step]?.focus();
}
