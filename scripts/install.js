// Runs `npm ci` in each folder named whose packages are missing or older than its lockfile.
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

for (const folder of process.argv.slice(2)) {
  const installed = changedAt(join(folder, "node_modules", ".package-lock.json"));
  if (installed >= changedAt(join(folder, "package-lock.json"))) continue;
  execFileSync("npm", ["ci", "--include=dev", "--no-audit", "--no-fund"], { cwd: folder, stdio: "inherit" });
}
