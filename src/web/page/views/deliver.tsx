import { useState } from "preact/hooks";
import type { LandingOffer } from "../../../api/dashboard/review.ts";
import { counted } from "../../../core/protocol/text/amounts.ts";
import { Fault, Output } from "../parts/blocks.tsx";
import { RunBudget } from "../parts/budget.tsx";
import { ClickGuard } from "../parts/click-guard.tsx";
import { ActionButton, Form, type Values } from "../parts/form.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { act } from "../server.ts";
import { goOn } from "./go-on.ts";

interface Props {
  id: string;
  where: string;
  offer?: LandingOffer;
  isDropped: boolean;
  /** How many comments on lines have not been sent. */
  unsent: number;
  refresh(): void;
}

/** Where a goal's work is, with the buttons to land it, open its pull request or drop it. */
export const Deliver = ({ where, offer, ...rest }: Props) => (
  <section class="panel padded stack tight" aria-label="Deliver">
    <Markdown text={where} />
    {offer?.kind === "refused" && <p class="notable">{offer.reason}</p>}
    {offer && offer.kind !== "refused" && <DeliveryActions offer={offer} {...rest} />}
  </section>
);

function DeliveryActions({
  id,
  offer,
  isDropped,
  unsent,
  refresh,
}: Omit<Props, "where"> & { offer: Exclude<LandingOffer, { kind: "refused" }> }) {
  const { kind, goal, tip, target, commits, warnings } = offer;
  const [landing, setLanding] = useState<{ busy?: boolean; fault?: string }>({});
  const [confirming, setConfirming] = useState(false);
  const shown = { goal, tip, target };
  const refreshing = (action: () => Promise<string | undefined>) => () => action().finally(refresh);
  async function land(): Promise<string | undefined> {
    setLanding({ busy: true });
    try {
      const commit = await act(kind === "merge" ? "land" : "commit", shown);
      setLanding({});
      return `${kind === "merge" ? "Landed" : "Committed"} on ${target} (${commit.slice(0, 7)}).`;
    } catch (error) {
      // A conflict's files or a failed check's output are too long for a toast.
      return void setLanding({ fault: (error as Error).message });
    }
  }
  async function pullRequest({ budget }: Values): Promise<string> {
    const notes = await act("pullRequest", shown);
    const said = await goOn(id, { place: "branch", budget }, "The run pushes it, and opens the pull request.");
    setConfirming(false);
    return [...notes, said].join(" ");
  }
  const drop = async (): Promise<string> => `Dropped. Its commits are kept on the branch ${await act("drop", shown)}.`;
  return (
    <ClickGuard items={[tip, target]}>
      {commits.length > 0 && (
        <details class="fold">
          <summary>{counted(commits.length, "commit")}</summary>
          <Output text={commits.join("\n")} />
        </details>
      )}
      {warnings.map((text) => (
        <p key={text} class="notable">
          {text}
        </p>
      ))}
      <div class="row">
        <ActionButton
          class="primary"
          sure={
            unsent > 0 ? `Go on without your ${counted(unsent, "comment")}? Only Revise sends comments.` : undefined
          }
          action={refreshing(land)}
        >
          {kind === "merge" ? "Land on" : "Commit on"} {target}
        </ActionButton>
        {kind === "merge" && !isDropped && (
          <>
            <button type="button" aria-expanded={confirming} onClick={() => setConfirming(!confirming)}>
              Open a pull request
            </button>
            <ActionButton
              class="danger"
              sure={`Drop ${id}? Its commits are kept on a branch.`}
              action={refreshing(drop)}
            >
              Drop
            </ActionButton>
          </>
        )}
      </div>
      <Fault text={landing.fault} />
      {landing.busy && kind === "merge" && (
        <p class="muted">Landing. If {target} has moved, the checks run on the merge first…</p>
      )}
      {confirming && (
        <Form class="stack tight" action={(values) => pullRequest(values).finally(refresh)}>
          <p>
            A run pushes {id} to GitHub and opens the pull request. It spends money only if the goal needs more work.
          </p>
          <div class="row with-budget">
            <RunBudget />
            <button type="submit">Push and open it</button>
          </div>
        </Form>
      )}
    </ClickGuard>
  );
}
