import { readdirSync } from "node:fs";
import { join } from "node:path";

/** The project that `rounds demo` made. */
export const demoProject = (p) => {
  const folder = readdirSync(p.env.TMPDIR).find((name) => name.startsWith("rounds-demo-"));
  return join(p.env.TMPDIR, folder, "words");
};
