import { resolve } from "node:path";
import type { Denial } from "../../core/protocol/outcome.ts";
import { isInside } from "../../system/files/folders.ts";
import { protectedPaths } from "../access/protected-paths.ts";
import type { Launch } from "../launch.ts";
import { callLine } from "../output/call-line.ts";
import { EDIT_TOOLS } from "./file-access.ts";
import { commandRule, pathRule } from "./rules.ts";

export interface Call {
  name: string;
  input: Record<string, unknown>;
}

const LONGEST_RULE = 300;

/** `final`: a deny rule or a safety check refused it, which no allow rule outranks. */
export function denialOf(call: Call, launch: Launch, final: boolean): Denial {
  return {
    call: callLine(call.name, call.input, launch.cwd),
    rule: final ? undefined : ruleFor(call, launch),
    edit: EDIT_TOOLS.includes(call.name),
  };
}

function ruleFor({ name, input }: Call, launch: Launch): string | undefined {
  const path = resolve(launch.cwd, String(input.file_path ?? input.notebook_path ?? input.path ?? ""));
  if (name === "Bash") {
    const line = String(input.command).trim();
    return line.includes("\n") || line.length > LONGEST_RULE ? undefined : commandRule(line);
  }
  if (EDIT_TOOLS.includes(name)) {
    const barred =
      launch.permissions === "read-only" || protectedPaths(launch).some((folder) => isInside(folder, path));
    return barred ? undefined : pathRule("Edit", path);
  }
  if (name === "Read") return pathRule("Read", path);
  if (name === "Grep" || name === "Glob") return pathRule("Read", path, "/**");
  if (name === "WebFetch" && URL.canParse(String(input.url)))
    return `WebFetch(domain:${new URL(String(input.url)).hostname})`;
  return name;
}
