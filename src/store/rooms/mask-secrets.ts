import { readFileSync, utimesSync } from "node:fs";
import type { Posted } from "../../core/board/fold.ts";
import type { Warning } from "../../core/protocol/message/warning.ts";
import { decodeFile } from "../../core/protocol/text/decode.ts";
import { ifPossible, replaceFile } from "../../system/files/files.ts";
import { redactor } from "../../system/secrets/redact.ts";
import { keepReplaced } from "../backup.ts";
import { shownPath, type Workspace } from "../workspace.ts";

/**
 * Masks the secrets in messages that were written by hand and are not folded yet, as the rooms are committed. Returns a
 * warning for the sender of each file that it changed.
 */
export function maskSecrets(workspace: Workspace, posted: Posted[]): Map<string, Warning> {
  const warnings = new Map<string, Warning>();
  if (posted.length === 0) return warnings;
  const redact = redactor();
  for (const { file, reading, modifiedAt } of posted) {
    const said = reading.kind === "message" ? JSON.stringify(reading.message) : "";
    if (redact(said) === said) continue;
    const path = workspace.path("chatrooms", file);
    const text = ifPossible(() => decodeFile(readFileSync(path), file)) ?? "";
    if (redact(text) === text) continue;
    const copy = shownPath(workspace, keepReplaced(workspace, path, file) ?? path);
    replaceFile(path, redact(text));
    utimesSync(path, modifiedAt / 1000, modifiedAt / 1000);
    warnings.set(file, { kind: "file-masked", copy });
  }
  return warnings;
}
