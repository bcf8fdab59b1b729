import { counted } from "../../../core/protocol/text/amounts.ts";
import { oneLine } from "../../../core/protocol/text/plain-text.ts";
import { mergeLabel } from "../../controls.ts";
import { RunBudget } from "../parts/budget.tsx";
import { Form, type Said, type Values } from "../parts/form.tsx";
import { asSent, type Comments, placeOf } from "../parts/line-comments.tsx";
import { toast } from "../parts/toasts.tsx";
import { act } from "../server.ts";
import { useStatus } from "../status.ts";
import { goOn } from "./go-on.ts";

/** Gathers the user's words and comments on lines into one revision. `behind` is their branch, if it has moved on. */
export function Revise({ id, comments, behind }: { id: string; comments: Comments; behind?: string }) {
  const { run } = useStatus();
  const { written } = comments;
  async function revise({ words: typed, merge, budget }: Values): Promise<Said> {
    const words = typed ?? (merge && `Resolve any conflicts with ${merge}, and make the checks pass.`);
    if (!words && written.length === 0) throw new Error("Say what to change, or comment on a line below.");
    const { inPlace, parallel, notes } = await act("revise", { goal: id, words, merge, comments: written.map(asSent) });
    comments.remove(...comments.list);
    const terms = run?.pid ? {} : { place: inPlace ? "in-place" : undefined, parallel };
    const pace = terms.parallel ? `, ${counted(terms.parallel, "turn")} at a time` : "";
    // The revision is on record whatever becomes of the run, so the form must not offer to send it again.
    goOn(id, { ...terms, budget }, `The team is revising ${id}${pace}.`).then(toast, (error: Error) =>
      toast(`${id} is open again, but no run has started. ${error.message}`, true),
    );
    return [`${id} is open again.`, ...notes].join(" ");
  }
  return (
    <Form class="panel padded stack tight" draft={`revise ${id}`} action={revise}>
      <textarea
        name="words"
        rows={2}
        aria-label="What to change"
        placeholder="What to change. To comment on a line, click its number."
      />
      {written.map((comment, n) => (
        <p key={n} class="row small">
          <span class="grow">
            <code>{comment.file}</code> {placeOf(comment)}: {oneLine(comment.words, 100)}
          </span>
          <button type="button" class="quiet small" onClick={() => comments.remove(comment)}>
            Remove
          </button>
        </p>
      ))}
      {behind && (
        <label class="tick">
          <input type="checkbox" name="merge" value={behind} />
          {mergeLabel(behind)}
        </label>
      )}
      <div class="row with-budget">
        <RunBudget />
        <button type="submit">Revise{written.length > 0 && ` with ${counted(written.length, "comment")}`}</button>
      </div>
    </Form>
  );
}
