import { projectRegistries } from "../system/sandbox/registries.ts";
import type { Workspace } from "./workspace.ts";

/**
 * The package registries that the project's files name. They are read once for a run, so that an agent working in place
 * cannot open a host by editing one of those files.
 */
export function registriesOf(workspace: Workspace): string[] {
  workspace.registries ??= projectRegistries(workspace.project);
  return workspace.registries;
}
