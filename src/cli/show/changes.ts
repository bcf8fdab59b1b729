import { join } from "node:path";
import type { Change } from "../../api/install/changes.ts";
import { describeChanges } from "../../api/install/report.ts";

export const showChanges = (changes: Change[]): string[] => describeChanges(changes).map((line) => `  ${line}`);

/** A change without its contents, for `--json`. */
export const changeRecord = (change: Change): object => ({
  kind: change.kind,
  file: join(change.base, change.path),
  ...("reason" in change && { reason: change.reason }),
  ...("copy" in change && { copy: change.copy }),
});
