import type { Ecosystem } from "./folder.ts";

/** Cargo fetches dependencies as it builds, so there is nothing to set up. */
export const cargo: Ecosystem = {
  manifests: ["Cargo.toml"],
  detect(folder) {
    if (!folder.has("Cargo.toml")) return undefined;
    const coversSubfolders = /^\[workspace[\].]/m.test(folder.text("Cargo.toml"));
    return { tool: "cargo", checks: { test: `cargo test${coversSubfolders ? " --workspace" : ""}` }, coversSubfolders };
  },
};
