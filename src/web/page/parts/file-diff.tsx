import { useMemo, useRef, useState } from "preact/hooks";
import type { DiffFile } from "../../../api/dashboard/diff-files.ts";
import { counted } from "../../../core/protocol/text/amounts.ts";
import { type DiffLine, diffLines, lineCount, spelled } from "../diff-lines.ts";
import { moveByArrows } from "../keys.ts";
import { useNearScreen } from "../near-screen.ts";
import { CommentBox, type Comments, isOn, placeOf } from "./line-comments.tsx";
import { MoreOnScroll } from "./show-more.tsx";

const LINES_AT_A_TIME = 200;
const LINE_REM = 1.21;

interface Props {
  file: DiffFile;
  /** Its lines are rendered without waiting for it to come near the screen. */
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
  const [limit, setLimit] = useState(LINES_AT_A_TIME);
  const element = useRef<HTMLDetailsElement>(null);
  const isShown = useNearScreen(element, atOnce) && open;
  const total = lineCount(file);
  // Memoised elements are skipped by Preact, so typing a comment does not render every line again.
  const rows = useMemo(
    () =>
      (isShown ? diffLines(file, limit) : []).map((line, n) => ({
        line,
        row: (
          <CodeLine key={n} line={line} isFirst={n === 0} comment={comments && (() => comments.add(file.path, line))} />
        ),
      })),
    [file, limit, isShown, !comments],
  );
  const own = comments?.list.filter((comment) => comment.file === file.path) ?? [];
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
      <div
        class="code"
        style={{ minHeight: `${Math.min(total, limit) * LINE_REM}rem` }}
        onKeyDown={moveByArrows(".code-line > button")}
      >
        {rows.flatMap(({ line, row }, n) => {
          const comment = own.find((each) => isOn(each, line));
          return comment && comments
            ? [row, <CommentBox key={`on ${n}`} comment={comment} comments={comments} />]
            : row;
        })}
      </div>
      {total > limit && (
        <MoreOnScroll key={limit} show={() => setLimit(limit * 2)}>
          Show more ({counted(total - limit, "line")} left)
        </MoreOnScroll>
      )}
    </details>
  );
}

function CodeLine({ line, isFirst, comment }: { line: DiffLine; isFirst: boolean; comment?(): void }) {
  const [whole, setWhole] = useState(false);
  return (
    <div class={`code-line ${line.kind}`}>
      {comment && line.number !== undefined ? (
        <button type="button" tabIndex={isFirst ? 0 : -1} aria-label={`Comment on ${placeOf(line)}`} onClick={comment}>
          {line.number}
        </button>
      ) : (
        <i>{line.number}</i>
      )}
      <span>
        {line.sign}
        {line.pieces.map((piece) => (piece.class ? <span class={piece.class}>{piece.text}</span> : piece.text))}
        {whole && spelled(line.rest)}
        {line.rest && !whole && (
          <button type="button" class="small rest" onClick={() => setWhole(true)}>
            Show {counted(line.rest.length, "more character")}
          </button>
        )}
      </span>
    </div>
  );
}
