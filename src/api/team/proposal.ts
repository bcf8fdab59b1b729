import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { isOpen } from "../../core/board/state.ts";
import { memberOf, RECRUITER, type Team } from "../../core/board/team.ts";
import { playerOf } from "../../core/board/workflow/start.ts";
import { valueAt } from "../../core/board/workflow/template.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { readName } from "../../core/protocol/names.ts";
import { type Casting, isTeamProposal, type Proposal } from "../../core/protocol/proposal.ts";
import { ABILITIES, DEFAULT_PROVIDER } from "../../core/protocol/settings/abilities.ts";
import { roleSchema } from "../../core/protocol/settings/role.ts";
import { rolesOf, type Workflow } from "../../core/protocol/settings/workflow.ts";
import { entriesOf, entryNamed, roleIn, workflowIn } from "../../store/catalogue.ts";
import { loadSettings } from "../../store/settings.ts";
import { readView } from "../../store/view.ts";
import type { Workspace } from "../../store/workspace.ts";
import { isInGit } from "../../system/git/is-in-git.ts";
import { checkedChanges } from "./config-proposal.ts";
import { roleFile } from "./role-file.ts";

const text = z.optional(z.string());

/** A proposal as someone writes it: presets and the workflow by name. */
const sketchSchema = z.strictObject({
  agents: z._default(z.array(z.union([z.string(), z.looseObject({ name: z.string(), preset: text, role: text })])), []),
  config: z.optional(z.record(z.string(), z.unknown())),
  workflow: z.nullish(z.string()),
  cast: z._default(z.record(z.string(), z.string()), {}),
  from: text,
  artifacts: text,
});

type Sketch = z.infer<typeof sketchSchema>;

const FORM =
  '{"agents": [{"name", "preset"?, "description"?, "role"?, "reports_to"?}], "workflow"?: "<name>", "cast"?, "config"?: {"checks.test": "<command>"}}';

/** Fills in the presets and the workflow that a proposal names, and adds an agent for each role that has none. */
export function completeProposal(workspace: Workspace, given: Record<string, unknown>): Record<string, unknown> {
  if (!isTeamProposal(given)) return given;
  const sketch = sketchSchema.safeParse(given);
  if (!sketch.success) {
    const [issue] = sketch.error.issues;
    const path = ["proposal", ...(issue?.path ?? []), ...(issue?.code === "unrecognized_keys" ? issue.keys : [])];
    throw new Failure(`Nothing was posted. ${path.join(".")} is not valid. A proposal is ${FORM}.`);
  }
  const { team } = loadSettings(workspace);
  const agents = sketch.data.agents.map((agent) => recruit(workspace, team, agent));
  const workflow = castingOf(workspace, sketch.data);
  const config = sketch.data.config && checkedChanges(workspace, sketch.data.config);
  if (!workflow) return { agents, ...(config && { config }) };

  for (const role of rolesOf(workflow.definition)) {
    const name = playerOf(workflow.cast, role);
    if (memberOf(team, name) || agents.some((agent) => agent.name === name)) continue;
    if (name !== role) throw new Failure(`There is no agent "${name}" to play ${role}. See: rounds agent list`);
    if (!entriesOf(workspace, "preset").some((preset) => preset.name === role)) {
      throw new Failure(
        `${workflow.name} needs a ${role}, and there is no agent or preset of that name. Add one with: rounds agent add ${role}, or name who plays it with: --cast ${role}=NAME`,
      );
    }
    agents.push(recruit(workspace, team, role));
  }
  return { agents, workflow, ...(config && { config }) } satisfies Proposal;
}

function recruit(workspace: Workspace, team: Team, given: Sketch["agents"][number]): Proposal["agents"][number] {
  const { name: typed, preset, role, ...settings } = typeof given === "string" ? { name: given } : given;
  const name = readName(typed);
  const stray = Object.keys(settings).find((key) => !Object.hasOwn(roleSchema.shape, key));
  if (stray) throw new Failure(`Nothing was posted. "${stray}" is not a setting of an agent. A proposal is ${FORM}.`);
  const base = preset || !role ? entryNamed(workspace, "preset", preset ?? name) : undefined;
  // If the recruiter runs on another CLI, new agents use that too, as it may be the only one installed.
  const usual = memberOf(team, RECRUITER)?.provider;
  const isOtherCli = usual && usual !== DEFAULT_PROVIDER && ABILITIES[usual].interactive;
  const inherits = isOtherCli && (!base || roleIn(base).provider === DEFAULT_PROVIDER);
  const file = roleFile(base?.text ?? "", { ...(inherits && { provider: usual }), ...settings }, role);
  return { name, preset: role ? undefined : base?.name, file };
}

function castingOf(workspace: Workspace, { workflow, cast, from, artifacts }: Sketch): Casting | undefined {
  if (!workflow) return undefined;
  const entry = entryNamed(workspace, "workflow", workflow);
  const definition = workflowIn(entry);
  if (definition.isolate && !isInGit(workspace.project)) {
    throw new Failure(
      `${entry.name} works on branches, and ${workspace.project} is not a git repository. Run git init and commit first.`,
    );
  }
  const names = Object.entries(cast).map((pair) => pair.map(readName));
  return {
    name: entry.name,
    definition,
    cast: Object.fromEntries(names),
    from: from && readName(from),
    // Starting at a later stage reuses the existing artifacts folder.
    artifacts: artifacts ?? (from ? undefined : freshFolder(workspace, definition)),
  };
}

/** The first of `folder`, `folder-2` and so on that is not there yet, and that no other goal is about to write to. */
function freshFolder(workspace: Workspace, { artifacts, fresh_artifacts }: Workflow): string | undefined {
  if (!artifacts || !fresh_artifacts) return undefined;
  const { state } = readView(workspace).preview;
  const promised = [
    ...[...state.work].map(([id, { flow }]) => isOpen(state, id) && flow?.values.artifacts),
    ...[...state.requests.values()].map(({ proposal }) => valueAt(proposal, "workflow.artifacts")),
  ];
  for (let n = 1; ; n++) {
    const folder = `${artifacts.replace(/\/+$/, "")}${n > 1 ? `-${n}` : ""}`;
    if (!promised.includes(folder) && !existsSync(join(workspace.project, folder))) return folder;
  }
}
