import { listNames } from "../../../core/proof/describe.ts";
import { plainText } from "../../../core/protocol/text/plain-text.ts";
import { Dialog } from "../parts/dialog.tsx";
import { Output } from "../parts/notes.tsx";
import { closeDialog } from "../route.ts";
import { useRead } from "../server.ts";

/** What a start came to. `said` is what the run has printed. */
export const RunBegun = ({ kind, said, task }: { kind: string; said: string; task?: string }) => (
  <Dialog title={kind === "started" ? "The run has started" : "The run has ended"}>
    <div class="stack tight">
      {said && <Output text={said} />}
      {task && <AlreadyFailing id={task} />}
      <div class="row end">
        <button type="button" class="primary" autofocus onClick={closeDialog}>
          {kind === "started" ? "Watch it" : "OK"}
        </button>
      </div>
    </div>
  </Dialog>
);

/** A slow check ends beside the first turn, so this follows the journal. */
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
