import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Diff, DiffFile } from "../../../api/dashboard/diff-files.ts";
import { counted } from "../../../core/protocol/text/amounts.ts";
import { spelled } from "../diff-lines.ts";
import { moveByArrows } from "../keys.ts";
import { useRead } from "../server.ts";
import { Fault } from "./blocks.tsx";
import { Counts, FileDiff } from "./file-diff.tsx";
import type { Comments } from "./line-comments.tsx";
import { MoreOnScroll, useShowMore } from "./show-more.tsx";

/** The other files get their lines as they come near the screen. */
const RENDERED_AT_ONCE = 3;
const FILES_AT_A_TIME = 30;
const NAMES_AT_FIRST = 200;

export function TaskDiff({ id }: { id: string }) {
  const { data, fault } = useRead("diff", { id });
  return <ReadDiff diff={data} fault={fault} />;
}

export function ReadDiff({ diff, fault, comments }: { diff?: Diff; fault?: string; comments?: Comments }) {
  if (!diff) return <p class="muted">{fault ?? "Reading the change…"}</p>;
  return (
    <>
      <Fault text={fault} />
      <DiffView {...diff} comments={comments} />
    </>
  );
}

function DiffView({ files, warning, comments }: Diff & { comments?: Comments }) {
  const list = useRef<HTMLDivElement>(null);
  const [limit, setLimit] = useState(FILES_AT_A_TIME);
  const [picked, setPicked] = useState<{ at: number }>();
  useLayoutEffect(() => {
    const file = picked && (list.current?.children[picked.at] as HTMLDetailsElement | undefined);
    if (!file) return;
    file.open = true;
    file.scrollIntoView();
    file.querySelector("summary")?.focus({ preventScroll: true });
  }, [picked]);
  function pick(at: number): void {
    setLimit((now) => Math.max(now, at + FILES_AT_A_TIME));
    setPicked({ at });
  }
  const names = useMemo(() => files.length > 1 && <FileNames files={files} pick={pick} />, [files]);
  return (
    <div class="diff">
      {warning && <p class="notable">{warning}</p>}
      {files.length === 0 && <p class="muted">No changed file is on record.</p>}
      {names}
      <div class="files" ref={list}>
        {files.slice(0, limit).map((file, n) => (
          <FileDiff key={`${file.path} ${n}`} file={file} atOnce={n < RENDERED_AT_ONCE} comments={comments} />
        ))}
        {files.length > limit && (
          <MoreOnScroll key={limit} show={() => setLimit(limit + FILES_AT_A_TIME)}>
            Show more ({counted(files.length - limit, "file")} left)
          </MoreOnScroll>
        )}
      </div>
    </div>
  );
}

function FileNames({ files, pick }: { files: DiffFile[]; pick(at: number): void }) {
  const [shown, more] = useShowMore(files, NAMES_AT_FIRST);
  const sum = (key: "added" | "removed"): number => files.reduce((total, file) => total + file[key], 0);
  return (
    <nav aria-label="Changed files" onKeyDown={moveByArrows("button")}>
      <p class="row">
        <b class="grow">{counted(files.length, "file")}</b>
        <Counts added={sum("added")} removed={sum("removed")} />
      </p>
      {shown.map((file, n) => (
        <button key={n} type="button" tabIndex={n === 0 ? 0 : -1} class={`role-${file.role}`} onClick={() => pick(n)}>
          <span class="grow">{spelled(file.path)}</span>
          <Counts {...file} />
        </button>
      ))}
      {more}
    </nav>
  );
}
