import { listNames } from "../../../core/proof/describe.ts";
import { plainText } from "../../../core/protocol/text/plain-text.ts";
import { Output } from "../parts/blocks.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { closeDialog } from "../route.ts";
import { useRead } from "../server.ts";
import { BotBusy } from "./at-work.tsx";

/** The outcome of Start. `said` is what the run has printed. */
export const RunStarted = ({ kind, said, task }: { kind: string; said: string; task?: string }) => (
  <Dialog title={kind === "started" ? "The run has started" : "The run has ended"}>
    <div class="stack tight">
      {said && <Output text={said.replace(/^ {2}/gm, "")} />}
      <BotBusy class="muted" />
      {task && <AlreadyFailing id={task} />}
      <div class="row end">
        <button type="button" class="primary" autofocus onClick={closeDialog}>
          {kind === "started" ? "Watch it" : "OK"}
        </button>
      </div>
    </div>
  </Dialog>
);

/** A slow baseline check finishes after the run has started, so this follows the journal. */
function AlreadyFailing({ id }: { id: string }) {
  const { data } = useRead("task", { id });
  return (
    <>
      {data?.baseline?.failing.map(({ check, failures }) => (
        <p key={check} class="notable">
          The check {check} already fails on the untouched code
          {failures.total > 0 && ` (${plainText(listNames(failures))})`}, so only new failures hold the work back.
        </p>
      ))}
    </>
  );
}
