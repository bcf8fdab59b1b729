import { reportIn } from "../../../api/queries/actions.ts";
import type { Need } from "../../../api/queries/needs.ts";
import { isTaskId } from "../../../core/protocol/task.ts";
import { CheckOutput, Output } from "../parts/blocks.tsx";
import { TaskDiff } from "../parts/diff.tsx";
import { ActionButton, Form, Options } from "../parts/form.tsx";
import { Linked } from "../parts/labels.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { MessageView } from "../parts/message.tsx";
import { linkHere } from "../route.ts";
import { act, useRead } from "../server.ts";
import { useStatus } from "../status.ts";
import { CancelTask, WaiveGate } from "./task-actions.tsx";
import { tell, Wake } from "./team.tsx";

const LABELS: Partial<Record<Need["kind"], string>> = { "own-task": "your task", manual: "turn by hand" };

export const needLabel = (kind: Need["kind"]): string => LABELS[kind] ?? kind;

/** A key that changes when the decision does, as with a later report on the same task. */
export const identityOf = (need: Need): string => [need.kind, need.ref, need.rule, reportIn(need)].join(" ");

/** `inTask`: it is shown in its task's sheet, which has the report and the diff already. */
export function NeedCard({ need, inTask }: { need: Need; inTask?: boolean }) {
  const { kind, ref, text, detail } = need;
  // The user grants all that a proposal says, so none of it may be hidden by Markdown.
  const Detail = kind === "question" || kind === "approval" ? Markdown : kind === "blocked" ? CheckOutput : Output;
  return (
    <article class={`need panel need-${kind}`} aria-label={`${kind} ${ref}`} tabIndex={-1} data-item>
      <h3>
        <span class="pill">{needLabel(kind)}</span>
        <span>
          <Linked text={text} />
        </span>
      </h3>
      {detail && !(inTask && isTaskId(ref)) && <Detail text={detail} />}
      {kind === "approval" && !inTask && <TaskDiff id={ref} />}
      <Answers need={need} inTask={inTask} />
    </article>
  );
}

function Answers({ need, inTask }: { need: Need; inTask?: boolean }) {
  const { kind, ref, actions, commands, rule = "" } = need;
  const { staff } = useStatus();
  const waivable = actions.find((action) => action.kind === "waive")?.gate;
  const benched = actions.flatMap((action) => (action.kind === "wake" ? [action.agent] : []))[0];
  switch (kind) {
    case "approval":
    case "proposal":
      return <Decide id={ref} report={reportIn(need)} />;
    case "question":
    case "blocked":
      return (
        <Form
          class="reply"
          draft={`${kind} ${ref}`}
          action={({ words }) => act("respond", { verb: "answer", ref, words })}
        >
          <Words required label={kind === "blocked" ? "What to do differently" : "Your answer"} />
          <button type="submit" class="primary">
            {kind === "blocked" ? "Try again" : "Answer"}
          </button>
          {waivable && (
            <WaiveGate id={ref} gate={waivable}>
              Waive {waivable}
            </WaiveGate>
          )}
          {benched && <Wake agent={benched} label={`Wake ${benched}`} />}
          {kind === "blocked" && !inTask && <CancelTask id={ref} />}
        </Form>
      );
    case "own-task":
      return (
        <div class="row">
          <ActionButton class="primary" action={() => act("updateTask", { ref, fields: { status: "done" } })}>
            Mark it done
          </ActionButton>
        </div>
      );
    case "stranded":
      // The page cannot add an agent.
      if (actions.some((action) => action.kind === "add-agent")) return <Output text={commands.join("\n")} />;
      return (
        <Form class="row" action={({ assignee = "" }) => act("updateTask", { ref, fields: { assignee } })}>
          {actions.some((action) => action.kind === "reassign") ? (
            <>
              <select name="assignee" aria-label="Assignee" required>
                <option value="">Choose an agent</option>
                <Options of={staff} />
              </select>
              <button type="submit" class="primary">
                Assign
              </button>
            </>
          ) : inTask ? (
            <span class="muted">To change what it depends on, open “Change or cancel it” under Details.</span>
          ) : (
            <a class="button" href={linkHere({ task: ref })}>
              Change the task
            </a>
          )}
          {benched && <Wake agent={benched} label={`Wake ${benched}`} />}
          {!inTask && <CancelTask id={ref} />}
        </Form>
      );
    case "denied":
      return (
        <div class="row">
          <code>{rule}</code>
          <ActionButton action={() => allow(rule, ref)}>Allow it for {ref}</ActionButton>
          <ActionButton action={() => allow(rule)}>Allow it for every agent</ActionButton>
        </div>
      );
    case "stopped":
    case "unusable":
      return (
        <Form class="reply" draft={`${kind} ${ref}`} action={({ words = "go on" }) => tell(ref, words)}>
          <Words label={`Anything to tell ${ref}`} />
          <button type="submit" class="primary">
            Let it go on
          </button>
        </Form>
      );
    case "mail":
      return <UnreadMail />;
    default:
      return <Output text={commands.join("\n")} />;
  }
}

const allow = (rule: string, agent?: string): Promise<string> =>
  act("allow", { rule, agent }).then(({ file }) => `${rule} is allowed, in ${file}.`);

function Decide({ id, report }: { id: string; report?: string }) {
  async function decide(verb?: string, words?: string) {
    if (verb !== "approve" && verb !== "reject") throw new Error("Choose Approve or Reject.");
    if (verb === "reject" && !words) throw new Error("Say why, so that the agent can do better.");
    return act("respond", { verb, ref: id, words, report });
  }
  return (
    <Form class="reply" draft={`decide ${id}`} action={({ verb, words }) => decide(verb, words)}>
      <Words label="A note, or why you reject it" />
      <button type="submit" name="verb" value="approve" class="primary">
        Approve
      </button>
      <button type="submit" name="verb" value="reject">
        Reject
      </button>
    </Form>
  );
}

const Words = ({ label, required }: { label: string; required?: boolean }) => (
  <textarea name="words" rows={1} required={required} placeholder={label} aria-label={label} />
);

export function UnreadMail({ room }: { room?: string }) {
  const { data: messages = [] } = useRead("mail", { room }, ["journal", "rooms"]);
  const read = () => act("markRead", { ids: messages.map(({ id }) => id) }).then(() => undefined);
  return (
    <>
      <div class="mail">
        {messages.map((message) => (
          <MessageView key={message.id} message={message} />
        ))}
      </div>
      <div class="row">
        <ActionButton action={read}>Mark these read</ActionButton>
      </div>
    </>
  );
}
