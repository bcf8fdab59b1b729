import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { BOT } from "../../../core/protocol/message/message.ts";
import { isFinished } from "../../../core/protocol/task.ts";
import { counted } from "../../../core/protocol/text/amounts.ts";
import { plainText } from "../../../core/protocol/text/plain-text.ts";
import { CheckOutput, Choice, Fault, Output, Section } from "../parts/blocks.tsx";
import { ClickGuard } from "../parts/click-guard.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { TaskDiff } from "../parts/diff.tsx";
import { FactList } from "../parts/facts.tsx";
import { Linked, ProofPill, StatusPill, Who } from "../parts/labels.tsx";
import { Log } from "../parts/log.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { Time } from "../parts/time.tsx";
import { link } from "../route.ts";
import { type Read, useRead } from "../server.ts";
import { useAmounts, useStatus } from "../status.ts";
import { AtWork } from "./at-work.tsx";
import { EvidenceSection } from "./evidence.tsx";
import { identityOf, NeedCard } from "./need.tsx";
import { Review } from "./review.tsx";
import { ChangeTask, WaiveGate } from "./task-actions.tsx";
import { TurnRow } from "./turn.tsx";

type Detail = Read<"task">;

const TABS = { details: "Details", diff: "Diff", history: "History" };
const GOAL_TABS = { report: "Report", details: "Details", history: "History" };

export function TaskSheet({ id }: { id: string }) {
  const { data, fault } = useRead("task", { id });
  const needs = useStatus().needs.filter(({ ref, task }) => ref === id || task === id);
  const [picked, setTab] = useState<string>();
  // A goal that is sent back for a revision stays on its report.
  const wasDone = useRef(false);
  wasDone.current ||= !!data?.isGoal && data.task.status === "done";
  const tab = picked ?? (wasDone.current ? "report" : "details");
  return (
    <Dialog sheet wide={tab === "report" || tab === "diff"} title={plainText(data?.task.title ?? id)}>
      <Fault text={fault} />
      {data && (
        <div class="stack">
          <div class="row">
            <span class="id">{data.task.id}</span>
            <StatusPill status={data.task.status} />
            <ProofPill proof={data.task.proof} />
            {data.archived && <span class="tag">archived</span>}
            {data.task.assignee && <Who name={data.task.assignee} />}
            {data.waits && (
              <span class="muted">
                <Linked text={data.waits} />
              </span>
            )}
          </div>
          <ClickGuard items={needs.map(identityOf)}>
            {needs.map((need) => (
              <NeedCard key={identityOf(need)} need={need} inTask />
            ))}
          </ClickGuard>
          <AtWork on={[data.task.id, ...data.subtasks]} />
          <Choice<string> of={data.isGoal ? GOAL_TABS : TABS} value={tab} pick={setTab} />
          {tab === "report" && (
            <Review goal={data.task} reported={data.evidence.report} isReworking={data.isReworking} />
          )}
          {tab === "details" && <Details {...data} />}
          {tab === "diff" && <TaskDiff id={id} />}
          {tab === "history" && <Log lines={data.history} />}
        </div>
      )}
    </Dialog>
  );
}

function Details(detail: Detail) {
  const { task, summary, feedback, turns, gates, verdicts } = detail;
  // The board appends each report to the notes.
  const notes = summary && task.notes?.endsWith(summary) ? task.notes.slice(0, -summary.length).trim() : task.notes;
  const texts = { Report: summary, Concerns: task.concerns, Acceptance: task.acceptance, Notes: notes };
  return (
    <>
      <Facts {...detail} />
      {Object.entries(texts).map(
        ([title, text]) =>
          text && (
            <Section key={title} title={title}>
              <Markdown text={text} />
            </Section>
          ),
      )}
      {task.result !== undefined && (
        <Section title="Result">
          <Output text={JSON.stringify(task.result, null, 2)} />
        </Section>
      )}
      <EvidenceSection evidence={detail.evidence} />
      {gates.length + verdicts.length > 0 && <Gates {...detail} />}
      {feedback && (
        <Section title="Why it came back">
          <p>{plainText(feedback.cause)}</p>
          <CheckOutput text={feedback.evidence} />
        </Section>
      )}
      {turns.length > 0 && (
        <Section title="Turns">
          <div class="panel list">
            {turns.map((turn) => (
              <TurnRow key={turn.id} turn={turn} />
            ))}
          </div>
        </Section>
      )}
      <ChangeTask task={task} />
    </>
  );
}

function Facts({ task, spend, branch, subtasks, inPlace }: Detail) {
  const { spent } = useAmounts();
  const isLinked = task.parent || task.depends_on?.length || subtasks.length > 0;
  const facts: Record<string, ComponentChildren> = {
    Cost: spend ? `${spent(spend)}, in ${counted(spend.turns, "turn")}` : "No turn has ended yet",
    Priority: task.priority,
    "Created by": task.created_by,
    Blocked: task.blocked,
    Due: task.due,
    "Attempts used": task.attempts,
    Workflow: [task.workflow, task.stage].filter(Boolean).join(", "),
    "Part of": task.parent,
    "Depends on": task.depends_on?.join(", "),
    Subtasks: subtasks.join(", "),
    Branch: branch && <code>{branch.name}</code>,
    Work: inPlace && "In the project's folder",
    Commit: task.commit && <code>{task.commit.slice(0, 10)}</code>,
    Graph: isLinked && <a href={link({ view: "graph", focus: task.id })}>Show it among its links</a>,
  };
  return <FactList facts={facts} />;
}

function Gates({ task: { id, status }, gates, verdicts }: Detail) {
  const failedLast = (name: string): boolean => verdicts.findLast(({ gate }) => gate === name)?.verdict === "failed";
  return (
    <Section title="Gates">
      <div class="panel list">
        {gates.map(({ gate, state }) => (
          <div key={gate} class="item row">
            <code class="grow bare">{gate}</code>
            {state !== "passed" && state !== "waived" && !isFinished(status) && (
              <WaiveGate id={id} gate={gate} class="quiet small">
                Waive
              </WaiveGate>
            )}
            {state === "ahead" && failedLast(gate) ? (
              <span class="pill is-blocked">failed</span>
            ) : (
              <span class={`pill is-${state}`}>{state}</span>
            )}
          </div>
        ))}
      </div>
      {verdicts
        .filter(({ by, evidence }) => by !== BOT || evidence)
        .map(({ at, gate, by, verdict, evidence }, n) => (
          <details key={n} class="fold">
            <summary>
              <span class={verdict === "failed" ? "bad" : "good"}>
                {gate} {verdict}
              </span>{" "}
              <span class="muted">
                by {by}
                {gates.some((each) => each.gate === gate && each.state === "waived") && ", and then waived"}
              </span>{" "}
              <Time at={at} />
            </summary>
            <CheckOutput text={evidence || "No reason was given."} />
          </details>
        ))}
    </Section>
  );
}
