import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import type { Denial } from "../../core/protocol/outcome.ts";
import { grantRule } from "../../core/protocol/settings/sandbox.ts";
import { isInside } from "../../system/files/folders.ts";
import { describeRefusal, grantFor, refusalsIn } from "../../system/sandbox/refusal.ts";
import { generalRule } from "../access/general-rule.ts";
import { protectedPaths } from "../access/protected-paths.ts";
import type { Launch } from "../launch.ts";
import { callLine } from "../output/call-line.ts";
import { EDIT_TOOLS, isOwnSetting, READ_TOOLS, SHELL_TOOLS } from "./file-access.ts";
import { pathRule } from "./rules.ts";

export interface Call {
  name: string;
  input: Record<string, unknown>;
}

/** `final`: a deny rule or a safety check refused it, which no allow rule overrides. */
export function denialOf(call: Call, launch: Launch, final: boolean): Denial {
  return {
    call: callLine(call.name, call.input, launch.cwd),
    rule: final ? undefined : ruleFor(call, launch),
    edit: EDIT_TOOLS.includes(call.name),
  };
}

/** The sandbox's refusals, found in the output of a shell command. */
export function sandboxDenials(call: Call | undefined, output: string, failed: boolean, launch: Launch): Denial[] {
  const { sandbox, permissions, cwd } = launch;
  if (!sandbox || permissions !== "sandbox" || !call || !SHELL_TOOLS.includes(call.name)) return [];
  // A pipe can hide a failure, so successful output is searched too. There, a variable's or socket's name is not a
  // refusal.
  const refusals = refusalsIn(output, sandbox).filter(
    ({ kind }) => failed || (kind !== "variable" && kind !== "socket"),
  );
  return refusals.map((refusal) => {
    const outside = refusal.kind === "path" ? undefined : generalRule(String(call.input.command), []);
    const grant = grantFor(refusal) ?? (outside && ({ key: "outside", value: outside } as const));
    return {
      call: `${describeRefusal(refusal)}, in ${callLine(call.name, call.input, cwd)}`,
      rule: grant ? grantRule(grant) : undefined,
      edit: false,
    };
  });
}

function ruleFor({ name, input }: Call, launch: Launch): string | undefined {
  const path = resolve(launch.cwd, String(input.file_path ?? input.notebook_path ?? input.path ?? ""));
  const within = (folders: string[] = []): boolean => folders.some((folder) => isInside(folder, path));
  if (SHELL_TOOLS.includes(name) && input.command) return generalRule(String(input.command), launch.allow);
  if (EDIT_TOOLS.includes(name)) {
    const barred = launch.permissions === "read-only" || isOwnSetting(path) || within(protectedPaths(launch));
    return barred || within(launch.sandbox?.readOnly) ? undefined : folderRule("Edit", path, launch);
  }
  // In the sandbox every permitted file is readable already, so there is no rule to offer.
  if (READ_TOOLS.includes(name) && launch.sandbox) return undefined;
  if (name === "Read") return folderRule("Read", path, launch);
  if (READ_TOOLS.includes(name)) return pathRule("Read", path, "/**");
  if (name === "WebFetch" && URL.canParse(String(input.url)))
    return `WebFetch(domain:${new URL(String(input.url)).hostname})`;
  return name;
}

/** For the file's folder, unless that would open the home folder or the project. */
function folderRule(tool: "Read" | "Edit", file: string, { cwd, project = cwd }: Launch): string {
  const folder = dirname(file);
  return [homedir(), project].some((kept) => isInside(folder, kept))
    ? pathRule(tool, file)
    : pathRule(tool, folder, "/**");
}
