import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { flowOf, type State, workOf } from "../../core/board/state.ts";
import type { Feedback } from "../../core/board/work.ts";
import { failedBefore, stageOf } from "../../core/board/workflow/guard.ts";
import { fill } from "../../core/board/workflow/template.ts";
import { isDocument } from "../../core/protocol/documents.ts";
import { heads } from "../../system/git/branches.ts";
import type { Repo } from "../../system/git/repo.ts";
import { items, tryGit } from "../../system/git/run.ts";
import { changedFiles, knownSpans, type Span } from "../../system/git/snapshot.ts";
import type { Context } from "../context.ts";

/** Why a stage's `document` is rejected. It must be complete itself, as people read it without the board's warnings. */
export function documentFault(state: State, id: string, folder: string): Feedback | undefined {
  const task = state.tasks.get(id);
  const document = task && stageOf(state, task)?.document;
  if (!task || !document) return undefined;
  const path = fill(document, flowOf(state, id)?.values ?? {});
  const file = join(folder, path);
  const text = statSync(file, { throwIfNoEntry: false })?.isFile() && readFileSync(file, "utf8").trim();
  if (!text) return { cause: `${path} is missing or empty`, evidence: "" };
  const unnamed = failedBefore(state, task).filter((failed) => !text.includes(failed.id));
  if (unnamed.length === 0) return undefined;
  const evidence = unnamed.map((failed) => `${failed.id} (${failed.title})`).join("\n");
  return { cause: `the result is partial, and ${path} must name what failed, with its id`, evidence };
}

/** Why a `documents_only` stage is rejected. Any code that it changed would bypass the checks and reviews. */
export async function codeFault({ state, repo }: Context, id: string, span?: Span): Promise<Feedback | undefined> {
  const task = state.tasks.get(id);
  if (!repo || !task || !stageOf(state, task)?.documents_only) return undefined;
  const { branch, spans = [] } = workOf(state, id);
  const changed = await (branch ? changedOn(repo, branch) : changedInPlace(repo, span, spans[0]));
  const others = changed.filter((file) => !isDocument(file));
  if (others.length === 0) return undefined;
  const theirs = branch ? "" : ", unless you did not change them";
  const cause = `this stage may change nothing but documents. Put these files back as they were${theirs}`;
  return { cause, evidence: others.join("\n") };
}

async function changedOn(repo: Repo, { goal, name }: { goal: string; name: string }): Promise<string[]> {
  const range = `${heads(goal)}...${heads(name)}`;
  return items((await tryGit(repo.top, ["diff", "--name-only", "--no-renames", "-z", range, "--"])).stdout);
}

/** What this turn changed and did not put back. Only this turn counts, so an edit of the user's cannot hold the stage. */
async function changedInPlace(repo: Repo, span?: Span, first = span): Promise<string[]> {
  if (!span || !first) return [];
  const [whole] = await knownSpans(repo, [{ before: first.before, after: span.after }]);
  const [now, sinceStart] = await Promise.all([changedFiles(repo, span), changedFiles(repo, whole ?? span)]);
  return now.filter((file) => sinceStart.includes(file));
}
