import { counted, formatDuration } from "../../../protocol/amounts.ts";
import { NO_SPEND } from "../../../protocol/outcome.ts";
import { oneLine, plainText } from "../../../protocol/plain-text.ts";
import { STATUSES } from "../../../protocol/task.ts";
import { Icon } from "../parts/icon.tsx";
import { STATUS_LABELS, Who } from "../parts/labels.tsx";
import { Meter, tellingMeasure } from "../parts/meter.tsx";
import { Empty, Fault, Section } from "../parts/notes.tsx";
import { useSome } from "../parts/some.tsx";
import { Story } from "../parts/story.tsx";
import { timeText, useNow } from "../parts/time.tsx";
import { link, linkHere } from "../route.ts";
import { type Read, useRead } from "../server.ts";
import { useAmounts, useStatus } from "../status.ts";
import { NeedCard } from "./need.tsx";
import { Team } from "./team.tsx";

type Outcome = Read<"outcome">;

export function Overview() {
  const { needs, tasks } = useStatus();
  const { data: outcome, fault } = useRead("outcome");
  const [shown, more] = useSome(needs, 6);
  const isNew = Object.values(tasks).every((count) => count === 0);
  return (
    <>
      <Fault text={fault} />
      <Headline outcome={outcome} />
      <div class="split">
        <div class="stack">
          <Section title="Needs you">
            <div class="stack tight">
              {shown.map((need) => (
                <NeedCard key={`${need.kind} ${need.ref} ${need.commands[0]}`} need={need} />
              ))}
              {more}
              {needs.length === 0 && (isNew ? <Welcome /> : <AllClear />)}
            </div>
          </Section>
          {outcome && outcome.done.length > 0 && <Done {...outcome} />}
        </div>
        <div class="stack">
          <Team />
          {outcome && outcome.recent.length > 0 && (
            <Section title="Latest" aside={<a href={link({ view: "timeline" })}>Timeline</a>}>
              <div class="panel padded">
                <Story lines={outcome.recent} />
              </div>
            </Section>
          )}
        </div>
      </div>
    </>
  );
}

function Headline({ outcome }: { outcome?: Outcome }) {
  const { needs, tasks, run } = useStatus();
  const { cost } = useAmounts();
  const now = useNow(!!run?.pid);
  const past = outcome?.run;
  const spend = run?.spend ?? past?.spend ?? NO_SPEND;
  const which = run ? "this run" : "the last run";
  const open = tasks.pending + tasks["in-progress"] + tasks["in-review"] + tasks.blocked;
  return (
    <div class="figures">
      <div class={`figure ${needs.length > 0 ? "calls" : ""}`}>
        <span class="label">Needs you</span>
        <strong>{needs.length || "Nothing"}</strong>
        <span class="muted">{outcome && runText(past, run, now)}</span>
      </div>
      <a class="figure" href={link({ view: "board" })}>
        <span class="label">Done{past && ` in ${which}`}</span>
        <strong>{outcome ? counted(outcome.doneInRun, "task") : "…"}</strong>
        <span class="meter">
          {STATUSES.toReversed().map(
            (status) =>
              status !== "cancelled" &&
              tasks[status] > 0 && (
                <i
                  key={status}
                  class={`is-${status}`}
                  style={{ flex: tasks[status] }}
                  title={`${STATUS_LABELS[status]}: ${tasks[status]}`}
                />
              ),
          )}
        </span>
        <span class="muted">
          {open} open, {tasks.done} done in all
        </span>
      </a>
      <a class="figure" href={link({ view: "spend" })}>
        <span class="label">Cost{past && ` of ${which}`}</span>
        <strong>{outcome ? cost(spend) : "…"}</strong>
        <Meter spend={spend} measure={tellingMeasure(spend)} />
      </a>
    </div>
  );
}

const ENDINGS: Record<string, string> = {
  finished: "It finished.",
  "as-asked": "It ran the rounds that you asked for.",
  waiting: "It was waiting for you.",
  interrupted: "It was stopped.",
  failed: "It failed.",
};

function runText(past: Outcome["run"], run: Read<"status">["run"], now: number): string {
  if (run?.pid)
    return `A run is live${past && !past.endedAt ? `, for ${formatDuration(now - past.startedAt)} now` : ""}.`;
  if (!past) return "There has been no run yet.";
  if (!past.endedAt) return "The last run was interrupted. The next goes on from there.";
  const { reason = "", startedAt, endedAt } = past;
  const how = ENDINGS[reason] ?? `A limit stopped it: ${reason.replace(/\.$/, "")}.`;
  return `The last run took ${formatDuration(endedAt - startedAt)}, until ${timeText(endedAt)}. ${how}`;
}

const AllClear = () => (
  <p class="panel padded row muted">
    <span class="good">
      <Icon name="check" />
    </span>
    No approval, question or blocked task is waiting.
  </p>
);

const Welcome = () => (
  <Empty icon="start" title="Give the team its first goal">
    <p>Say what you want built. Approvals, questions and blocked tasks will wait for you here.</p>
    <a class="button primary" href={linkHere({ dialog: "run" })}>
      Start a run
    </a>
  </Empty>
);

function Done({ done, doneInRun }: Outcome) {
  const { data: branches } = useRead("branches");
  return (
    <Section title={doneInRun > 0 ? "Got done" : "Done earlier"} aside={<a href={link({ view: "board" })}>Board</a>}>
      <div class="panel list">
        {branches?.map((branch) => (
          <p key={branch} class="item muted">
            Work waits on the branch <b>{branch}</b>. See and merge it with{" "}
            <code>rounds land {branch.replace(/^rounds\//, "")}</code>
          </p>
        ))}
        {done.map(({ id, title, assignee, summary, concerns }) => (
          <a key={id} class="item done" href={linkHere({ task: id })} data-item>
            <span class="good">
              <Icon name="check" />
            </span>
            <span class="grow">
              <b>{plainText(title)}</b> <span class="id">{id}</span>
              {summary && <span class="line muted">{oneLine(summary, 200)}</span>}
              {concerns && <span class="line notable">Concerns: {oneLine(concerns, 200)}</span>}
            </span>
            {assignee && <Who name={assignee} />}
          </a>
        ))}
      </div>
    </Section>
  );
}
