import { createRequire } from "node:module";
import { join } from "node:path";
import { packageRoot } from "../installation.ts";

/** Loads a part that is bundled apart, so that no other command pays for it. Its classes are not this bundle's. */
export function loadBundle<Exports>(name: "web" | "queue"): Exports {
  const bundle = join(packageRoot, "dist", `${name}.cjs`);
  return createRequire(bundle)(bundle);
}
