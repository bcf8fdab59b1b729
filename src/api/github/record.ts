import type { Workspace } from "../../store/workspace.ts";
import { listFolder, readJson, writeJson } from "../../system/files/files.ts";

/** A repository on GitHub, and the git remotes that lead to it. */
export interface GitHubRepo {
  /** Unset for the one that `gh` uses by default. */
  host?: string;
  /** `owner/name`. */
  name: string;
  baseRemote: string;
  /** Where work is pushed, and whose repository that is. It may be a fork. */
  remote: string;
  headOwner: string;
}

/** `lastComment` is the newest comment that the issue had when it became a goal. */
export interface IssueRef {
  number: number;
  lastComment: number;
}

/**
 * The user's request to deliver a goal as a pull request, and its progress. Handled comments are recorded in the
 * journal and replies on GitHub, so nothing is repeated after a crash.
 */
export interface PullRecord {
  goal: string;
  repo: GitHubRepo;
  /** The branch that the goal began on, and the one on GitHub that holds its work. */
  base: string;
  head: string;
  issue?: IssueRef;
  pull?: { number: number; url: string; state: "open" | "merged" | "closed" };
  /** The last commit that was pushed, and the base's commit that its change is counted from. */
  pushed?: string;
  baseCommit?: string;
  /** How many of the goal's revisions have been pushed and answered. */
  answered?: number;
  mergeCommit?: string;
  /** Whether the user has allowed the next push to change GitHub Actions files. */
  workflowsAllowed?: boolean;
  /** Why the last try to deliver stopped, and what the user can do about it. */
  held?: string;
}

const folder = (workspace: Workspace): string => workspace.local("pull-requests");

export const readPullRecord = (workspace: Workspace, goal: string): PullRecord | undefined =>
  readJson(`${folder(workspace)}/${goal}.json`);

export const writePullRecord = (workspace: Workspace, record: PullRecord): void =>
  writeJson(`${folder(workspace)}/${record.goal}.json`, record);

export const pullRecords = (workspace: Workspace): PullRecord[] =>
  listFolder(folder(workspace)).flatMap(({ name }) => readPullRecord(workspace, name.replace(/\.json$/, "")) ?? []);

/** False once its pull request is merged or closed. */
export const isUnderWay = ({ pull }: PullRecord): boolean => (pull?.state ?? "open") === "open";
