import type { Revision } from "../../core/board/work.ts";
import { redact } from "../../system/secrets/redact.ts";
import { quoted } from "../report/markdown.ts";
import type { GoalReport } from "../report/report.ts";
import type { LineComment } from "../revise.ts";
import type { GitHub } from "./client.ts";
import type { PullRecord } from "./record.ts";
import {
  type Comment,
  commentSchema,
  type Pull,
  type ReviewComment,
  reviewCommentSchema,
  reviewSchema,
} from "./schemas.ts";
import { MARK, visibleText, type Writers } from "./writers.ts";

const CODE_LINES = 6;
const ONLY_PRAISE = /^(?:lgtm|looks good(?: to me)?|thanks?(?: you)?|\+1|[\s.,!\p{Extended_Pictographic}]|\ufe0f)+$/iu;

/** Something on GitHub that asks for a revision. `source` names it in the journal. */
export interface RevisionRequest {
  source: string;
  /** A few words for the report. */
  subject: string;
  words?: string;
  comment?: LineComment;
  /** A commit that the goal must take in. */
  merge?: string;
}

const listsOf = (github: GitHub, { repo }: PullRecord, { number }: Pull) => ({
  general: () => github.list(`repos/${repo.name}/issues/${number}/comments`, commentSchema),
  onLines: () => github.list(`repos/${repo.name}/pulls/${number}/comments`, reviewCommentSchema),
  reviews: () => github.list(`repos/${repo.name}/pulls/${number}/reviews`, reviewSchema),
});

/** The comments and reviews, by people with write access, that have not been acted on. */
export async function newComments(
  github: GitHub,
  writers: Writers,
  record: PullRecord,
  pull: Pull,
  seen: Set<string>,
): Promise<RevisionRequest[]> {
  const { repo, issue } = record;
  const lists = listsOf(github, record, pull);
  const reviews = await lists.reviews();
  const onLines = await lists.onLines();
  const general = await lists.general();
  const onIssue = issue ? await github.list(`repos/${repo.name}/issues/${issue.number}/comments`, commentSchema) : [];
  const unsent = new Set(reviews.flatMap(({ id, state }) => (state === "PENDING" ? [id] : [])));

  const requests = async <T extends Comment>(
    kind: string,
    all: T[],
    what: (comment: T, words: string) => Partial<RevisionRequest>,
  ) => {
    const fresh = all.filter(({ id, body }) => !seen.has(`${kind}-${id}`) && !ONLY_PRAISE.test(visibleText(body)));
    return (await writers.comments(fresh)).map((comment): RevisionRequest => {
      const words = `${comment.user?.login} wrote: ${visibleText(comment.body)}`;
      return { source: `${kind}-${comment.id}`, subject: words, ...what(comment, words) };
    });
  };
  const plain = (_: Comment, words: string) => ({ words });
  const asking = reviews.filter(({ state }) => state === "CHANGES_REQUESTED" || state === "COMMENTED");
  const sent = onLines.filter((comment) => !unsent.has(comment.pull_request_review_id ?? 0));
  const later = onIssue.filter(({ id }) => id > (issue?.lastComment ?? 0));
  return [
    ...(await requests("review", asking, plain)),
    ...(await requests("line", sent, (comment, words) => ({ comment: lineComment(comment, words) }))),
    ...(await requests("comment", [...general, ...later], plain)),
  ];
}

/** A hunk ends at the line that was commented on. */
function lineComment({ path, line, original_line, start_line, diff_hunk }: ReviewComment, words: string): LineComment {
  const span = line && start_line ? line - start_line + 1 : 0;
  const code = (diff_hunk ?? "").split("\n").slice(1).slice(-Math.max(CODE_LINES, span)).join("\n");
  return { file: path, line: line ?? original_line ?? undefined, code, words };
}

/** Answers the revisions that came from GitHub. Each answer has a mark of its own, so none is posted twice. */
export async function answer(
  github: GitHub,
  record: PullRecord,
  pull: Pull,
  report: GoalReport,
  revisions: Revision[],
  commit?: string,
): Promise<void> {
  const sources = revisions.flatMap((revision) => revision.sources ?? []);
  if (sources.length === 0) return;
  const lists = listsOf(github, record, pull);
  const [onLines, general] = [await lists.onLines(), await lists.general()];
  const own = [...onLines, ...general].filter(({ user }) => user?.login === pull.user?.login);
  const post = async (path: string, source: string, text: string): Promise<void> => {
    const mark = `${MARK}answer ${source} -->`;
    if (own.some(({ body }) => body?.includes(`\n${mark}`))) return;
    const body = `${redact(text)}\n\n<sub>Written by the agents of rounds.</sub>\n\n${mark}`;
    await github.write("POST", `repos/${record.repo.name}/${path}`, { body }, commentSchema);
  };

  const outcome = commit
    ? `Revised in ${commit.slice(0, 7)}, which is ${report.proof ?? "unverified"}.`
    : "The code was not changed.";
  const whole = `${outcome}${report.delivered ? `\n\n${quoted(report.delivered)}` : ""}`;
  // GitHub takes a reply only to the first comment of a thread.
  const answered = onLines.filter(({ id }) => sources.includes(`line-${id}`));
  const threads = new Map(answered.map(({ id, in_reply_to_id }) => [in_reply_to_id ?? id, `line-${id}`]));
  const isOneThread = threads.size === 1 && answered.length === sources.length;
  if (!isOneThread) await post(`issues/${pull.number}/comments`, sources.at(-1) ?? "", whole);
  for (const [first, source] of threads)
    await post(
      `pulls/${pull.number}/comments/${first}/replies`,
      `thread ${source}`,
      isOneThread ? whole : `${outcome} The conversation has the details.`,
    );
}
