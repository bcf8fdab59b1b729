import { useRef } from "preact/hooks";
import type { WaitingWork } from "../../../api/dashboard/landing.ts";
import type { Need } from "../../../api/queries/needs.ts";
import { plainText } from "../../../core/protocol/text/plain-text.ts";
import { Empty, Fault, Section } from "../parts/blocks.tsx";
import { ClickGuard } from "../parts/click-guard.tsx";
import { Icon } from "../parts/icon.tsx";
import { ProofPill, Who } from "../parts/labels.tsx";
import { Log } from "../parts/log.tsx";
import { gist } from "../parts/markdown.tsx";
import { useShowMore } from "../parts/show-more.tsx";
import { link, linkHere } from "../route.ts";
import { type Read, useRead } from "../server.ts";
import { needCount, useStatus } from "../status.ts";
import { AtWork } from "./at-work.tsx";
import { Headline } from "./headline.tsx";
import { identityOf, NeedCard } from "./need.tsx";
import { Team } from "./team.tsx";

type Outcome = Read<"outcome">;

export function Overview() {
  const status = useStatus();
  const { needs, waiting, tasks, agents, run } = status;
  const count = needCount(status);
  const { data: outcome, fault } = useRead("outcome");
  const [shown, more] = useShowMore(useArrivalOrder(needs), 25);
  const done = outcome && outcome.done.length > 0 && <Done {...outcome} />;
  const isNew = Object.values(tasks).every((count) => count === 0);
  return (
    <>
      <Fault text={fault} />
      {outcome ? <Headline outcome={outcome} /> : !fault && <div class="headline-placeholder" />}
      <div class="split">
        <div class="stack">
          <Section title="Needs you">
            <ClickGuard items={[...waiting.map(({ branch }) => branch), ...shown.map(identityOf)]}>
              {waiting.map((work) => (
                <Waiting key={work.branch} {...work} />
              ))}
              {shown.map((need) => (
                <NeedCard key={identityOf(need)} need={need} />
              ))}
              {more}
              {count === 0 && (isNew ? <Welcome /> : <AllClear />)}
              {!run?.pid && agents.some(({ state }) => state === "due") && <NoRun />}
            </ClickGuard>
          </Section>
          <AtWork />
          {needs.length === 0 && done}
        </div>
        <div class="stack">
          {needs.length > 0 && done}
          <Team />
          {outcome && outcome.recent.length > 0 && (
            <Section title="Latest" aside={<a href={link({ view: "timeline" })}>Timeline</a>}>
              <div class="panel padded">
                <Log lines={outcome.recent} />
              </div>
            </Section>
          )}
        </div>
      </div>
    </>
  );
}

/** These kinds stop no agent, so they stay below the rest and cannot push one behind "Show more". */
const LEAST_URGENT: Need["kind"][] = ["own-task", "mail"];

/** Among equally urgent needs a new one goes last, so that it moves no other card. */
function useArrivalOrder(needs: Need[]): Need[] {
  const order = useRef(new Map<string, number>()).current;
  for (const need of needs) if (!order.has(identityOf(need))) order.set(identityOf(need), order.size);
  const tier = ({ kind }: Need): number => LEAST_URGENT.indexOf(kind);
  const arrival = (need: Need): number => order.get(identityOf(need)) ?? 0;
  return needs.toSorted((a, b) => tier(a) - tier(b) || arrival(a) - arrival(b));
}

const Waiting = ({ branch, goal }: WaitingWork) => (
  <article class="panel padded row" aria-label={`finished ${goal?.id ?? branch}`}>
    <span class="grow wide">
      {goal && <b>{plainText(goal.title)}</b>} <ProofPill proof={goal?.proof} />
      <span class="line muted">
        Finished work waits on the branch <code>{branch}</code>
      </span>
    </span>
    <a class="button primary" href={linkHere(goal ? { task: goal.id } : { dialog: "land", branch })} data-item>
      Review and land
    </a>
  </article>
);

const NoRun = () => (
  <p class="panel padded row">
    <span class="grow wide">The team has work to do, and does it only while a run is live.</span>
    <a class="button primary" href={linkHere({ dialog: "run" })}>
      Go on
    </a>
  </p>
);

const AllClear = () => (
  <p class="panel padded row muted">
    <span class="good">
      <Icon name="check" />
    </span>
    <span class="grow">No approval, question or blocked task is waiting.</span>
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
  return (
    <Section title={doneInRun > 0 ? "Got done" : "Done earlier"} aside={<a href={link({ view: "board" })}>Board</a>}>
      <div class="panel list">
        {done.map(({ id, title, assignee, summary, concerns, changedNothing, proof }) => (
          <a key={id} class="item done" href={linkHere({ task: id })} data-item>
            <span class="good">
              <Icon name="check" />
            </span>
            <span class="grow">
              <b>{plainText(title)}</b> <span class="id">{id}</span> <ProofPill proof={proof} />
              {summary && <span class="line muted">{gist(summary)}</span>}
              {changedNothing && <span class="line notable">No file was changed.</span>}
              {concerns.map((text) => (
                <span key={text} class="line notable">
                  Concerns: {gist(text)}
                </span>
              ))}
            </span>
            {assignee && <Who name={assignee} />}
          </a>
        ))}
        {doneInRun > done.length && (
          <a class="button more" href={link({ view: "board", all: "1" })}>
            {doneInRun - done.length} more on the board
          </a>
        )}
      </div>
    </Section>
  );
}
