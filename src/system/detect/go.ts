import { shellWords } from "../../core/protocol/text/shell-words.ts";
import type { Ecosystem } from "./folder.ts";

/** Go fetches dependencies as it builds, so there is nothing to set up. */
export const go: Ecosystem = {
  manifests: ["go.mod"],
  clues: /(^|\/)go\.work$/,
  detect(folder) {
    // `./...` stops at a module's edge, so each module of a workspace is named.
    const used = folder.has("go.work")
      ? folder.text("go.work").matchAll(/^\s*(?:use\s+)?"?(\.(?:\/[^\s"]*)?)"?\s*(?:\/\/.*)?$/gm)
      : [];
    const modules = [...used].map(([, path = ""]) => path.replace(/\/$/, ""));
    if (modules.length === 0 && !folder.has("go.mod")) return undefined;
    const packages = (modules.length > 0 ? modules : ["."]).map((path) => `${path}/...`);
    return { tool: "go", checks: { test: `go test ${shellWords(packages)}` }, coversSubfolders: modules.length > 0 };
  },
};
