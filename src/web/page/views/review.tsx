import { useRef, useState } from "preact/hooks";
import type { Section as Part } from "../../../api/report/wording.ts";
import { isFinished, type Task } from "../../../core/protocol/task.ts";
import { Fault, Section } from "../parts/blocks.tsx";
import { ReadDiff } from "../parts/diff.tsx";
import { useComments } from "../parts/line-comments.tsx";
import { Markdown, WithCode } from "../parts/markdown.tsx";
import { useShowMore } from "../parts/show-more.tsx";
import { useRead } from "../server.ts";
import { useStatus } from "../status.ts";
import { Deliver } from "./deliver.tsx";
import { CheckRuns } from "./evidence.tsx";
import { Revise } from "./revise.tsx";

interface Props {
  goal: Task;
  /** Names its latest `task-done`. */
  reported?: string;
  isReworking: boolean;
}

/** A goal's report and whole change, with all that the user can do about it. */
export function Review({ goal: { id, status }, reported, isReworking }: Props) {
  const [refreshes, setRefreshes] = useState(0);
  // Landing from a terminal or opening a pull request leaves nothing in the journal, so this triggers the re-read.
  const waits = String(useStatus().waiting.some(({ goal }) => goal?.id === id));
  const { data: report, fault } = useRead("review", { id, refreshes, waits }, ["journal"], id);
  const comments = useComments(id);
  const version = `${status} ${reported}`;
  // Read again only on Refresh or a new report, so that no commit joins the landing while the user is reviewing it.
  const change = useRead("change", { id, refreshes, version }, [], id);
  const refresh = (): void => setRefreshes((count) => count + 1);
  const revision = useRef<HTMLDivElement>(null);
  const isDone = status === "done";
  // The last answer stays until the next is there, and its offer is for commits that a revision has since added to.
  const offer = isDone && report?.canLand && change.data?.version === version ? change.data.offer : undefined;
  const behind = offer?.kind === "merge" && offer.isBehind ? offer.target : undefined;
  const aside = (
    <button type="button" class="quiet" onClick={refresh}>
      Refresh
    </button>
  );
  return (
    <>
      <Fault text={fault} />
      {!isFinished(status) && (
        <p class="notable">
          {id} is not finished.{" "}
          {isReworking
            ? "The checks and reviews below are of its earlier work, and not of any change since."
            : "Its checks, reviews and change so far are below."}
        </p>
      )}
      <div class="split review">
        <div class="stack">
          {report?.sections.map((part) => (
            <ReportPart key={part.heading} {...part} />
          ))}
          {report && report.checks.length > 0 && (
            <Section title="What the checks printed">
              <CheckRuns checks={report.checks} />
            </Section>
          )}
        </div>
        <div class="stack tight" ref={revision}>
          {report?.where && (
            <Deliver
              id={id}
              where={report.where}
              offer={offer}
              isDropped={report.isDropped}
              unsent={comments.written.length}
              refresh={refresh}
            />
          )}
          {isDone && <Revise id={id} comments={comments} behind={behind} />}
        </div>
      </div>
      <Section title="The change" aside={aside}>
        <ReadDiff diff={change.data?.diff} fault={change.fault} comments={isDone ? comments : undefined} />
        {isDone && comments.list.length > 0 && (
          <button
            type="button"
            class="primary to-revision"
            onClick={() => revision.current?.querySelector("textarea")?.focus()}
          >
            Go to the revision
          </button>
        )}
      </Section>
    </>
  );
}

function ReportPart({ heading, quote, items, tone, room }: Part) {
  const [shown, more] = useShowMore(items, Math.max(8, room));
  return (
    <div class={`report-part ${tone ? `tone-${tone}` : ""}`}>
      <Section title={heading}>
        {quote && <Markdown text={quote} />}
        <ul>
          {shown.map((text, n) => (
            <li key={n}>
              <WithCode text={text} />
            </li>
          ))}
        </ul>
        {more}
      </Section>
    </div>
  );
}
