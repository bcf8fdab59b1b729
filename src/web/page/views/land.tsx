import { useState } from "preact/hooks";
import { concernLines } from "../../../api/text/concerns.ts";
import { counted } from "../../../core/protocol/text/amounts.ts";
import { Fault, Output } from "../parts/blocks.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { ReadDiff } from "../parts/diff.tsx";
import { Form } from "../parts/form.tsx";
import { Linked } from "../parts/labels.tsx";
import { closeDialog } from "../route.ts";
import { act, type Read, useRead } from "../server.ts";

/** For the branch of the tasks that have no goal, and so no report. */
export function Land({ goal }: { goal: string }) {
  const [refreshes, setRefreshes] = useState(0);
  // Read again only on Refresh, so that no commit joins the landing while the user is reviewing it.
  const { data: plan, fault } = useRead("landing", { goal, refreshes }, []);
  return (
    <Dialog sheet wide title={`Land ${goal}`}>
      <Fault text={fault} />
      <button type="button" class="quiet" onClick={() => setRefreshes(refreshes + 1)}>
        Refresh
      </button>
      {plan === null && <p class="muted">No work waits on this branch.</p>}
      {plan && <Plan {...plan} />}
    </Dialog>
  );
}

function Plan({ goal, tip, target, commits, diff, done, open }: NonNullable<Read<"landing">>) {
  async function land(): Promise<string> {
    const commit = await act("land", { goal, tip, target });
    closeDialog();
    return `Landed on ${target} (${commit.slice(0, 7)}).`;
  }
  return (
    <Form class="stack tight" action={land}>
      <p>It has {counted(commits.length, "commit")}.</p>
      <Output text={commits.join("\n")} />
      {concernLines(done).map((line) => (
        <p key={line} class="notable">
          <Linked text={line} />
        </p>
      ))}
      {open.length > 0 && (
        <p class="notable">
          <Linked text={`Still open, and not included: ${open.map(({ id }) => id).join(", ")}`} />
        </p>
      )}
      <div class="row end">
        <button type="submit" class="primary">
          Land on {target}
        </button>
      </div>
      <ReadDiff diff={diff} />
    </Form>
  );
}
