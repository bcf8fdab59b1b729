import { useRef } from "preact/hooks";
import type { Diff } from "../../../api/dashboard/diff-files.ts";
import { counted } from "../../../core/protocol/text/amounts.ts";
import { spelled } from "../diff-lines.ts";
import { useRead } from "../server.ts";
import { Counts, FileDiff } from "./file-diff.tsx";
import type { Comments } from "./line-comments.tsx";
import { Fault } from "./notes.tsx";

/** The rest are drawn as they come near the screen. */
const DRAWN_AT_ONCE = 3;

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
  const sum = (key: "added" | "removed"): number => files.reduce((total, file) => total + file[key], 0);
  function show(n: number): void {
    const file = list.current?.children[n] as HTMLDetailsElement;
    file.open = true;
    file.scrollIntoView();
    file.querySelector("summary")?.focus({ preventScroll: true });
  }
  return (
    <div class="diff">
      {warning && <p class="notable">{warning}</p>}
      {files.length === 0 && <p class="muted">No changed file is on record.</p>}
      {files.length > 1 && (
        <nav aria-label="Changed files">
          <p class="row">
            <b class="grow">{counted(files.length, "file")}</b>
            <Counts added={sum("added")} removed={sum("removed")} />
          </p>
          {files.map((file, n) => (
            <button key={n} type="button" class={`role-${file.role}`} onClick={() => show(n)}>
              <span class="grow">{spelled(file.path)}</span>
              <Counts {...file} />
            </button>
          ))}
        </nav>
      )}
      <div class="files" ref={list}>
        {files.map((file, n) => (
          <FileDiff key={`${file.path} ${n}`} file={file} atOnce={n < DRAWN_AT_ONCE} comments={comments} />
        ))}
      </div>
    </div>
  );
}
