import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { RECRUITER } from "../../core/board/team.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { GENERAL } from "../../core/protocol/message/message.ts";

import { markMadeHere } from "../../engine/start/trust.ts";
import { packageRoot, version } from "../../installation.ts";
import { setAside } from "../../store/backup.ts";
import { mirrorPath } from "../../store/journal/mirror.ts";
import { liveRun } from "../../store/lock/lock.ts";
import { BOARD, CONFIG, JOURNAL, openWorkspace } from "../../store/workspace.ts";
import { replaceFile } from "../../system/files/files.ts";
import { isInside } from "../../system/files/folders.ts";
import { type Adoption, adopt, checkAdoptable } from "../adopt/adopt.ts";
import { type Folded, fold } from "../fold.ts";
import { applyChanges, type Change, planChanges } from "./changes.ts";
import { type Destination, destinationOf } from "./destination.ts";
import { ensureLines } from "./ensure-lines.ts";
import { inspectProject } from "./inspect-project.ts";
import { ignoreInProject } from "./lint-exemptions.ts";
import { readGlobalSkills, readManifest, writeGlobalSkills, writeManifest } from "./manifest.ts";
import { type ProposalOutcome, propose } from "./proposals.ts";
import { type GlobalMode, planGlobalSkills, planProjectSkills, skillsAfter } from "./skills.ts";
import { isAgentFile, templateFiles, UNTRACKED } from "./template.ts";

export interface InitOptions {
  cwd: string;
  /** The workspace's folder. The project is the folder that holds it. */
  dest?: string;
  private?: boolean;
  /** Accepts every proposal. */
  yes?: boolean;
  /** Puts edited template files and skills back, keeping a copy of each. */
  force?: boolean;
  skillsGlobal?: GlobalMode;
  /** For a new workspace whose team is already chosen. */
  noRecruiter?: boolean;
  /** Without this or `yes`, proposals are written as comments. */
  confirm?(question: string): Promise<boolean>;
}

export interface InitReport extends Destination, ProposalOutcome {
  /** A workspace was deleted here, and `rounds journal restore` still brings it back. */
  replacesDeleted: boolean;
  changes: Change[];
  /** Changes to the skills in the user's home folder. */
  globalChanges: Change[];
  unreadable: string[];
  adoption?: Adoption;
  /** The bot's notices about the waiting messages and the board. */
  folded: string[];
}

/** Makes a workspace, or completes one, and proposes the settings that the project suggests. */
export async function initWorkspace(options: InitOptions): Promise<InitReport> {
  const made = createWorkspace(options);
  const workspace = openWorkspace(made.root);
  const setup = await inspectProject(workspace);
  const accepts = async (question: string) => options.yes || ((await options.confirm?.(question)) ?? false);
  const outcome = await propose(workspace.path(CONFIG), setup, accepts);
  return { ...made, ...outcome, unreadable: setup.unreadable, folded: repliesOf(await fold(workspace)) };
}

/** Writes the workspace's files, and proposes nothing. */
export function createWorkspace(
  options: InitOptions,
): Omit<InitReport, keyof ProposalOutcome | "unreadable" | "folded"> {
  const { root, found } = destinationOf(options.cwd, options.dest, options.force ?? false);
  const adopts = found === "reference";
  if (adopts) checkAdoptable(openWorkspace(root));
  const replacesDeleted = found === "nothing" && setAsideDeleted(root);
  const changes = copyTemplate(root, found, options);
  const globalChanges = installGlobalSkills(root, options.skillsGlobal ?? "off");

  const workspace = openWorkspace(root);
  const adoption = adopts ? adopt(workspace) : undefined;
  if (found === "nothing") writeFileSync(join(root, JOURNAL), "", { flag: "wx" });
  if (found === "nothing") markMadeHere(workspace);
  return { root, found, replacesDeleted, changes, globalChanges, adoption };
}

/**
 * Moves aside the local state of a deleted workspace. If the config still exists, only the journal was lost, and the
 * first fold offers to restore it.
 */
function setAsideDeleted(root: string): boolean {
  const workspace = existsSync(dirname(root)) && !existsSync(join(root, CONFIG)) && openWorkspace(root);
  if (!workspace || !existsSync(mirrorPath(workspace)) || isInside(root, workspace.local())) return false;
  if (liveRun(workspace))
    throw new Failure(
      `A run is live on the workspace that was in ${root}. Bring that back with: rounds journal restore`,
    );
  setAside(workspace);
  return true;
}

function repliesOf(folded: Folded): string[] {
  if (folded.kind === "busy") return [];
  const events = folded.commits.flatMap((commit) => commit.events);
  return [...folded.notes, ...new Set(events.flatMap((event) => (event.kind === "notice" ? [event.text] : [])))];
}

function copyTemplate(root: string, found: Destination["found"], options: InitOptions): Change[] {
  const manifest = readManifest(root);
  const isPrivate = options.private || manifest.private;
  const template = planChanges(root, templateFiles(), manifest.files, {
    restores: (path) => !isAgentFile(path),
    // The pages and agents of system-agents-template describe the old protocol, so they are replaced.
    replaces: (path) => found === "reference" || (options.force === true && !isAgentFile(path)),
  });
  const skills = planProjectSkills(root, skillsAfter(root, template.changes), manifest.skills, {
    restores: () => true,
    replaces: () => options.force === true,
  });
  // The recruiter's hashes are still recorded, so that an update treats it as deleted and does not add it.
  const isLeftOut = ({ path }: Change): boolean => !!options.noRecruiter && path.startsWith(`agents/${RECRUITER}/`);
  const changes = [...template.changes.filter((change) => !isLeftOut(change)), ...skills.changes];
  applyChanges(changes);
  writeManifest(root, { ...manifest, version, private: isPrivate, files: template.hashes, skills: skills.hashes });

  if (!existsSync(join(root, CONFIG))) replaceFile(join(root, CONFIG), readFileSync(join(packageRoot, CONFIG)));
  ensureLines(join(root, ".gitignore"), [
    ".local/",
    ".*.tmp",
    ".env",
    "node_modules/",
    ...UNTRACKED,
    // Many projects ignore `*.jsonl` or `config.yaml`, and a clone needs these two.
    ...(isPrivate ? ["*"] : [`!/${JOURNAL}`, `!/${CONFIG}`]),
  ]);
  mkdirSync(join(root, "chatrooms", GENERAL), { recursive: true });
  const skillFolders = Object.keys(skills.hashes).flatMap((path) =>
    path.endsWith("/SKILL.md") ? [dirname(path)] : [],
  );
  ignoreInProject(dirname(root), [basename(root), ...skillFolders]);
  // Two histories cannot be interleaved line by line, so git must report a conflict instead of trying.
  ensureLines(join(root, ".gitattributes"), [`${JOURNAL} -text -merge`, `${BOARD} -text -merge`]);
  return changes;
}

function installGlobalSkills(root: string, mode: GlobalMode): Change[] {
  if (mode === "off") return [];
  const { changes, hashes } = planGlobalSkills(skillsAfter(root, []), readGlobalSkills(root) ?? {}, mode);
  applyChanges(changes);
  writeGlobalSkills(root, hashes);
  return changes;
}
