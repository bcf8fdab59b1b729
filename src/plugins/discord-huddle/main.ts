import { reportFault } from "../../cli/show/fault.ts";
import { print } from "../../cli/terminal.ts";
import { counted } from "../../core/protocol/text/amounts.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { sync } from "./sync.ts";

async function main(): Promise<void> {
  const { mirrored, posted, askedForNote } = await sync(findWorkspace(), { noteNow: process.argv[2] === "note" });
  print(
    `Mirrored ${counted(mirrored, "message")} and posted ${posted}.${askedForNote ? " Asked for a meeting note." : ""}`,
  );
}

main()
  .catch((error: unknown) => {
    process.exitCode = reportFault(error);
  })
  // The client's idle connections and timers would keep the process, and with it the run, waiting.
  .finally(() => process.stdout.write("", () => process.exit()));
