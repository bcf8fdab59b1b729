import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { cite, oneLine } from "../../core/protocol/text/plain-text.ts";
import type { Repo } from "../../system/git/repo.ts";
import type { GoalFile } from "../plans/goal-file.ts";
import { paragraphs } from "../plans/plan.ts";
import { GitHub, Refused, withRetries } from "./client.ts";
import type { GitHubRepo, IssueRef } from "./record.ts";
import { commentSchema, issueSchema } from "./schemas.ts";
import { visibleText, Writers } from "./writers.ts";

/** From `12`, `#12` or the issue's address. */
export function issueNumber(given: string, { name }: Pick<GitHubRepo, "name">): number {
  const [, other, number] =
    /^(?:https?:\/\/[^/]+\/([^/]+\/[^/]+)\/issues\/|#?)(\d{1,9})(?:[/#?].*)?$/.exec(given.trim()) ?? [];
  if (!number) throw new Failure(`--issue ${cite(given)} is not an issue's number or address.`, EXIT.usage);
  if (other && other.toLowerCase() !== name.toLowerCase())
    throw new Failure(
      `That issue is in ${other}, and this project is ${name}. Run it in a clone of ${other}.`,
      EXIT.usage,
    );
  return Number(number);
}

/** An issue as it stands now, with the comments of those who have write access, as the text of a goal. */
export function readIssue(repo: Repo, on: GitHubRepo, number: number): Promise<{ file: GoalFile; issue: IssueRef }> {
  const github = new GitHub(repo.top, on.host);
  const path = `repos/${on.name}/issues/${number}`;
  return withRetries(async () => {
    const issue = await github.get(path, issueSchema).catch((error) => {
      if (!(error instanceof Refused) || ![404, 410].includes(error.status)) throw error;
      throw new Failure(`${on.name} has no issue ${number} that you can see. See the open ones with: gh issue list`);
    });
    if (issue.pull_request) throw new Failure(`#${number} is a pull request. Name an issue.`, EXIT.usage);
    const all = await github.list(`${path}/comments`, commentSchema);
    const comments = await new Writers(github, on.name).comments(all);
    const text = paragraphs(
      `Resolve issue #${number}: ${issue.title}`,
      visibleText(issue.body),
      ...comments.map(({ user, body }) => `${user?.login} commented:\n${visibleText(body)}`),
    );
    return {
      file: {
        kind: "prose",
        name: `issue #${number}`,
        address: issue.html_url,
        title: oneLine(issue.title, 100),
        text,
        boxes: 0,
      },
      issue: { number, lastComment: all.reduce((last, { id }) => Math.max(last, id), 0) },
    };
  });
}
