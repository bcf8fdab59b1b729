import { createRequire } from "node:module";
import { join } from "node:path";
import { packageRoot } from "../installation.ts";

/**
 * Loads a separate bundle on demand, to keep start-up fast. It has its own classes, so `instanceof` fails across
 * bundles.
 */
export function loadBundle<Exports>(name: "web" | "queue"): Exports {
  const bundle = join(packageRoot, "dist", `${name}.cjs`);
  return createRequire(bundle)(bundle);
}
