import { useState } from "preact/hooks";
import { formatDuration } from "../../../core/protocol/text/amounts.ts";
import { oneLine, plainText } from "../../../core/protocol/text/plain-text.ts";
import type { DescribedTurn, Step } from "../../log-lines.ts";
import { Choice, Fault, Output } from "../parts/blocks.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { ReadDiff } from "../parts/diff.tsx";
import { FactList } from "../parts/facts.tsx";
import { Avatar } from "../parts/labels.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { useShowMore } from "../parts/show-more.tsx";
import { Time } from "../parts/time.tsx";
import { link, linkHere } from "../route.ts";
import { useRead } from "../server.ts";
import { useAmounts, useStatus } from "../status.ts";

const TABS = { transcript: "Transcript", briefing: "Briefing" };
const LIVE_TABS = { ...TABS, diff: "Diff so far" };

function useTurnSummary(turn: DescribedTurn): string {
  const { spent } = useAmounts();
  const { run } = useStatus();
  const { end, startedAt } = turn;
  if (!end) return run?.pid ? "live" : "cut off";
  return [turn.problem, formatDuration(end.at - startedAt), spent(end.spend)].filter(Boolean).join(" · ");
}

export const TurnRow = ({ turn }: { turn: DescribedTurn }) => (
  <a class="item row" href={linkHere({ turn: turn.id })}>
    <Avatar name={turn.agent} />
    <span class="grow">
      Round {turn.round}: {turn.name}
    </span>
    <span class={turn.problem ? "bad" : "muted"}>{useTurnSummary(turn)}</span>
  </a>
);

export function TurnSheet({ id }: { id: string }) {
  const { data, fault } = useRead("turn", { id }, ["journal", "live"]);
  const [tab, setTab] = useState("transcript");
  const { run, agents } = useStatus();
  const isEditing = !!run?.pid && data?.turn.kind === "execute" && !data.turn.end;
  const doing = agents.find(({ turn }) => turn === id)?.reason;
  return (
    <Dialog sheet wide={isEditing && tab === "diff"} title={data ? data.turn.name : id}>
      <Fault text={fault} />
      {data && (
        <div class="stack">
          <Facts turn={data.turn} title={data.title} />
          {doing && <p class="muted">Now: {oneLine(doing, 200)}</p>}
          <Choice<string>
            of={isEditing ? LIVE_TABS : TABS}
            value={tab === "diff" && !isEditing ? "transcript" : tab}
            pick={setTab}
          />
          {isEditing && tab === "diff" ? (
            <LiveDiff id={id} />
          ) : data.briefing === undefined ? (
            <p class="muted">This turn has no transcript here. Transcripts stay on the machine that ran it.</p>
          ) : tab === "briefing" ? (
            <Output text={data.briefing} />
          ) : (
            <Transcript steps={data.steps} isProgram={data.isProgram} isLive={!data.turn.end} />
          )}
        </div>
      )}
    </Dialog>
  );
}

function Facts({ turn, title }: { turn: DescribedTurn; title?: string }) {
  const facts = {
    When: (
      <>
        <a href={link({ view: "timeline", round: String(turn.round) })}>Round {turn.round}</a>,{" "}
        <Time at={turn.startedAt} />
      </>
    ),
    Task: turn.task && `${turn.task} ${title}`,
    Why: turn.reason,
    Took: useTurnSummary(turn),
    Worker: turn.end?.worker,
    Denied: turn.end?.denied.map(({ call }) => call).join("\n"),
  };
  return <FactList facts={facts} />;
}

function LiveDiff({ id }: { id: string }) {
  const { data, fault } = useRead("liveDiff", { id }, ["clock"]);
  return <ReadDiff diff={data} fault={fault} />;
}

/** Of a long live turn it shows the newest steps, and of a long finished one the first. */
function Transcript({ steps, isProgram, isLive }: { steps: Step[]; isProgram: boolean; isLive: boolean }) {
  const Text = isProgram ? Printed : Markdown;
  const [fromEnd] = useState(isLive);
  const [{ length }, more] = useShowMore(steps, 200, fromEnd ? "earlier steps" : "more");
  const start = fromEnd ? steps.length - length : 0;
  return (
    <div class="stack tight transcript">
      {steps.length === 0 && <p class="muted">It has printed nothing.</p>}
      {fromEnd && more}
      {steps.slice(start, start + length).map((step, n) =>
        step.kind === "text" ? (
          <Text key={start + n} text={step.text} />
        ) : (
          <details key={start + n} class={`fold step-${step.kind}`}>
            <summary class={step.kind === "result" && step.failed ? "bad" : undefined}>
              {step.kind === "prompt" && "Told: "}
              {oneLine(step.kind === "call" ? step.line : step.text, 110) || "No output"}
            </summary>
            <Output text={step.text} />
          </details>
        ),
      )}
      {!fromEnd && more}
    </div>
  );
}

const Printed = ({ text }: { text: string }) => <pre class="printed">{plainText(text)}</pre>;
