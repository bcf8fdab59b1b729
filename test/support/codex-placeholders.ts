// Codex's sandbox can always write /tmp, and guards these names there with empty folders. A killed one leaves them.
import { existsSync, rmdirSync } from "node:fs";
import { ifPossible } from "../../src/system/files/files.ts";

export default function setup() {
  const absent = [".git", ".agents", ".aws", ".codex"]
    .map((name) => `/tmp/${name}`)
    .filter((path) => !existsSync(path));
  return () => {
    for (const path of absent) ifPossible(() => rmdirSync(path));
  };
}
