import { useLayoutEffect, useRef } from "preact/hooks";
import type { LineComment } from "../../../api/revise.ts";
import type { DiffLine } from "../diff-lines.ts";
import { useDraft } from "../drafts.ts";

export interface Comment extends Pick<DiffLine, "kind" | "number" | "code"> {
  file: string;
  words: string;
}

export type Comments = ReturnType<typeof useComments>;

export const placeOf = ({ kind, number }: Pick<DiffLine, "kind" | "number">): string =>
  `${kind === "removed" ? "removed line" : "line"} ${number}`;

export const isOn = (comment: Comment, line: Pick<DiffLine, "kind" | "number" | "code">): boolean =>
  placeOf(comment) === placeOf(line) && comment.code === line.code;

/** A removed line is sent without `line`, as that number now belongs to other code. */
export const asSent = ({ file, kind, number, code, words }: Comment): LineComment =>
  kind === "removed"
    ? { file, code, words: `About this line, which was line ${number} and has been removed: ${words}` }
    : { file, line: number, code, words };

/** The comments on a goal's lines that have not been sent. */
export function useComments(goal: string) {
  const draft = useDraft<Comment[]>(`comments ${goal}`);
  const all = (): Comment[] => draft.value ?? [];
  const save = (list: Comment[]): void => draft.save(list.length > 0 ? list : undefined);
  const fresh = useRef<Comment>();
  return {
    list: all(),
    written: all().filter(({ words }) => words.trim()),
    /** The comment whose box gets the focus at the next render. */
    fresh,
    add(file: string, { kind, number, code }: DiffLine): void {
      const comment = { file, kind, number, code, words: "" };
      const old = all().find((each) => each.file === file && isOn(each, comment));
      fresh.current = old ?? comment;
      save(old ? all() : [...all(), comment]);
    },
    write(comment: Comment, words: string): void {
      save(all().map((each) => (each.file === comment.file && isOn(each, comment) ? { ...each, words } : each)));
    },
    remove: (...gone: Comment[]): void => save(all().filter((each) => !gone.includes(each))),
  };
}

export function CommentBox({ comment, comments }: { comment: Comment; comments: Comments }) {
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (comments.fresh.current !== comment) return;
    comments.fresh.current = undefined;
    box.current?.focus();
  });
  function backToLine(): void {
    box.current?.parentElement?.previousElementSibling?.querySelector("button")?.focus();
  }
  function remove(): void {
    backToLine();
    comments.remove(comment);
  }
  function leaveByKey(event: KeyboardEvent): void {
    const isLeaving = event.key === "Escape" || (event.key === "Enter" && (event.ctrlKey || event.metaKey));
    if (!isLeaving || event.isComposing) return;
    // Otherwise Esc would close the whole sheet.
    event.preventDefault();
    if (comment.words.trim()) backToLine();
    else remove();
  }
  return (
    <div class="reply comment">
      <textarea
        ref={box}
        rows={1}
        value={comment.words}
        aria-label={`Your comment on ${placeOf(comment)}`}
        placeholder="What should change here? It is sent with the revision."
        onKeyDown={leaveByKey}
        onInput={({ currentTarget }) => comments.write(comment, currentTarget.value)}
      />
      <button type="button" class="quiet" onClick={remove}>
        Remove
      </button>
    </div>
  );
}
