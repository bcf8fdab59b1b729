import type { Command } from "commander";
import { type Verified, verify } from "../../api/journal/verify.ts";
import type { Lines } from "../../api/text/lines.ts";
import { EXIT } from "../../core/protocol/failure.ts";
import { counted } from "../../core/protocol/text/amounts.ts";
import { firstFew } from "../../core/protocol/text/first-few.ts";
import { describeStray } from "../../store/rooms/stray-files.ts";
import { BOARD, findWorkspace, JOURNAL } from "../../store/workspace.ts";
import { JSON_FLAG } from "../options.ts";
import { table } from "../show/table.ts";
import { report } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("verify")
    .description("rebuild the board from the journal, and name every changed or missing message")
    .option(...JSON_FLAG)
    .action(async (flags: { json?: boolean }) => {
      const verified = await verify(findWorkspace());
      report(flags, verified, show);
      if (!verified.ok) process.exitCode = EXIT.error;
    });
}

function show(found: Verified): Lines {
  const { changed, missing, board, malformed } = found;
  const restored = board === "missing" || board === "stale" ? [...found.restored, BOARD] : found.restored;
  const rows = Object.entries({ changed, missing, restored }).flatMap(([word, paths]) => paths.map((p) => [word, p]));
  const counts = `${counted(found.commits, "commit")}, ${counted(found.messages, "message")}, ${counted(found.tasks, "task")} on the board`;
  return [
    ...table(rows),
    ...firstFew(malformed, 10, ({ line, field }) => `${JOURNAL}:${line}: ${field} is not in the journal's format.`),
    malformed.length > 0 &&
      "If a newer release of rounds wrote that, install it. If not, this is a fault in rounds: please report it.",
    ...found.stray.map(describeStray),
    found.edit,
    found.cache === "wrong" && "The cache did not match the journal, and was built again.",
    board === "unchecked" && "A run is live and is writing the board, so that was not compared.",
    changed.length + missing.length > 0 &&
      "The board stands: it follows the journal. Get a missing message back with `rounds journal restore`, or a changed one from git. Delete a changed receipt or archive, and this command writes it again.",
    `${found.ok ? "All agrees with the journal" : malformed.length > 0 ? "The checksums hold" : "The journal is sound"}: ${counts}.`,
  ];
}
