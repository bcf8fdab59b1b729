// The fields of GitHub's replies that are used.

import * as z from "zod/mini";

const text = z.nullish(z.string());
const id = z.number();
/** Null for an account that was deleted. */
const user = z.nullish(z.object({ login: z.string() }));
const said = { id, user, body: text, author_association: text };

export const repositorySchema = z.object({ full_name: z.string() });
export const permissionSchema = z.object({ permission: z.string() });

export const issueSchema = z.object({
  number: id,
  title: z.string(),
  body: text,
  html_url: z.string(),
  pull_request: z.optional(z.unknown()),
});

export const pullSchema = z.object({
  number: id,
  html_url: z.string(),
  state: z.string(),
  body: text,
  user,
  merged_at: text,
  merged: z.nullish(z.boolean()),
  merge_commit_sha: text,
  /** Null while GitHub works it out. */
  mergeable: z.nullish(z.boolean()),
  head: z.object({ sha: z.string(), ref: z.string() }),
  base: z.object({ ref: z.string() }),
});

export const commentSchema = z.object(said);
export const reviewSchema = z.object({ ...said, state: z.string() });
export const reviewCommentSchema = z.object({
  ...said,
  path: z.string(),
  line: z.nullish(id),
  start_line: z.nullish(id),
  original_line: z.nullish(id),
  diff_hunk: text,
  in_reply_to_id: z.nullish(id),
  pull_request_review_id: z.nullish(id),
});

export const checkRunSchema = z.object({
  id,
  name: z.string(),
  status: z.string(),
  conclusion: text,
  completed_at: text,
  html_url: text,
  app: z.nullish(z.object({ slug: text })),
  output: z.nullish(z.object({ title: text, summary: text, text })),
});
export const statusSchema = z.object({
  id,
  state: z.string(),
  context: z.string(),
  description: text,
  target_url: text,
});

export type Pull = z.infer<typeof pullSchema>;
export type Comment = z.infer<typeof commentSchema>;
export type ReviewComment = z.infer<typeof reviewCommentSchema>;
export type CheckRun = z.infer<typeof checkRunSchema>;
