import { join, resolve } from "node:path";
import manifest from "../package.json" with { type: "json" };

export const version: string = manifest.version;

/** The folder that holds the workspace template. It is the parent of both `src` and `dist`. */
export const packageRoot: string = resolve(import.meta.dirname, "..");

/** How another process starts this same `rounds`, whatever is on its PATH. */
export const roundsCommand: readonly [string, string] = [process.execPath, join(packageRoot, "dist", "rounds.cjs")];
