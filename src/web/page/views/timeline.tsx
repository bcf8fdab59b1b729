import type { Change } from "../../../api/dashboard/round-board.ts";
import { plainText } from "../../../core/protocol/text/plain-text.ts";
import { Empty, Fault, Section } from "../parts/blocks.tsx";
import { Columns } from "../parts/columns.tsx";
import { Icon } from "../parts/icon.tsx";
import { StatusPill } from "../parts/labels.tsx";
import { Log } from "../parts/log.tsx";
import { useShowMore } from "../parts/show-more.tsx";
import { go, linkHere, type Route } from "../route.ts";
import { useRead } from "../server.ts";
import { useStatus } from "../status.ts";
import { Lanes } from "./lanes.tsx";

export function Timeline({ round }: Route) {
  const { data, fault } = useRead("timeline", { round }, ["journal"], "timeline");
  const latest = useStatus().round;
  if (!data) return <Fault text={fault} />;
  const { rounds, earlier, later } = data;
  if (rounds.length === 0)
    return (
      <Empty icon="timeline" title="No turn has been taken yet">
        <p>Each agent gets a lane here, with a bar for each of its turns.</p>
        <a class="button primary" href={linkHere({ dialog: "run" })}>
          Start a run
        </a>
      </Empty>
    );

  const numbers = [earlier, ...rounds.map((past) => past.round), later].filter((number) => number !== undefined);
  const picked = Number(round) || (rounds.at(-1)?.round ?? 1);
  const steps = (
    <span class="row">
      <span class="legend wide-only">
        <i class="bar" /> work <i class="bar turn-review" /> review <i class="bar turn-plan" /> plan
      </span>
      <input
        class="round-number"
        type="number"
        min="1"
        max={latest}
        placeholder="Round"
        aria-label="Go to round"
        onChange={({ currentTarget: box }) => box.reportValidity() && go(linkHere({ round: box.value }))}
      />
      <Step rel="prev" to={numbers.findLast((number) => number < picked)} />
      <Step rel="next" to={numbers.find((number) => number > picked)} />
    </span>
  );
  return (
    <div class="stack">
      <Fault text={fault} />
      <Section title="Turns by round" aside={steps}>
        <Lanes rounds={rounds} picked={picked} />
      </Section>
      <Round round={picked} />
    </div>
  );
}

const Step = ({ rel, to }: { rel: "prev" | "next"; to?: number }) => (
  <a
    class="button"
    rel={rel}
    href={to ? linkHere({ round: String(to) }) : undefined}
    aria-disabled={!to}
    title={rel === "prev" ? "Previous round" : "Next round"}
  >
    <Icon name={rel === "prev" ? "back" : "on"} />
  </a>
);

function Round({ round }: { round: number }) {
  const isOver = round < useStatus().round;
  const { data, fault } = useRead("round", { round }, isOver ? [] : ["journal"]);
  if (!data) return fault ? <Fault text={fault} /> : <div class="placeholder" />;
  const { cards, changes, log } = data;
  return (
    <>
      <div class="split even">
        <Section title={`What changed in round ${round}`}>
          <Changes changes={changes} />
        </Section>
        <Section title="How it went">
          <div class="panel padded">
            <Log lines={log.filter(({ tone }) => tone !== "strong")} />
            {log.length === 0 && <p class="muted">Nothing happened.</p>}
          </div>
        </Section>
      </div>
      <Section title={`The board ${isOver ? "after" : "so far in"} round ${round}`}>
        <Columns cards={cards} marked={new Set(changes.map(({ id }) => id))} />
      </Section>
    </>
  );
}

function Changes({ changes }: { changes: Change[] }) {
  const [shown, more] = useShowMore(changes, 10);
  return (
    <div class="panel list">
      {shown.map(({ id, title, was, status, fields }) => (
        <a key={id} class="item row" href={linkHere({ task: id })}>
          <span class="grow wide">
            <span class="id">{id}</span> {plainText(title)}
          </span>
          {was === status ? (
            <span class="muted">changed: {fields.join(", ")}</span>
          ) : (
            <span class="row">
              {was ? <StatusPill status={was} /> : <span class="tag">new</span>}
              <span class="muted">→</span>
              <StatusPill status={status} />
            </span>
          )}
        </a>
      ))}
      {changes.length === 0 && <p class="item muted">The board did not change.</p>}
      {more}
    </div>
  );
}
