import { useRef } from "preact/hooks";
import type { Need } from "../../../api/queries/needs.ts";
import { plainText } from "../../../core/protocol/text/plain-text.ts";
import { Icon } from "../parts/icon.tsx";
import { Who } from "../parts/labels.tsx";
import { gist } from "../parts/markdown.tsx";
import { Empty, Fault, Section } from "../parts/notes.tsx";
import { useSome } from "../parts/some.tsx";
import { Story } from "../parts/story.tsx";
import { link, linkHere } from "../route.ts";
import { type Read, useRead } from "../server.ts";
import { useStatus } from "../status.ts";
import { Headline } from "./headline.tsx";
import { NeedCard } from "./need.tsx";
import { Team } from "./team.tsx";

type Outcome = Read<"outcome">;

export function Overview() {
  const { needs, tasks } = useStatus();
  const { data: outcome, fault } = useRead("outcome");
  const [shown, more] = useSome(useArrivalOrder(needs), 6);
  const done = outcome && outcome.done.length > 0 && <Done {...outcome} />;
  const isNew = Object.values(tasks).every((count) => count === 0);
  return (
    <>
      <Fault text={fault} />
      {outcome ? <Headline outcome={outcome} /> : !fault && <div class="headline-placeholder" />}
      <div class="split">
        <div class="stack">
          <Section title="Needs you">
            <div class="stack tight">
              {shown.map((need) => (
                <NeedCard key={keyOf(need)} need={need} />
              ))}
              {more}
              {needs.length === 0 && (isNew ? <Welcome /> : <AllClear />)}
            </div>
          </Section>
          {needs.length === 0 && done}
        </div>
        <div class="stack">
          {needs.length > 0 && done}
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

const keyOf = ({ kind, ref, rule }: Need): string => `${kind} ${ref} ${rule}`;

/** What arrives goes last, so that no other Approve slides under the pointer. */
function useArrivalOrder(needs: Need[]): Need[] {
  const order = useRef(new Map<string, number>()).current;
  for (const need of needs) if (!order.has(keyOf(need))) order.set(keyOf(need), order.size);
  return needs.toSorted((a, b) => (order.get(keyOf(a)) ?? 0) - (order.get(keyOf(b)) ?? 0));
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
  const { data: branches } = useRead("branches", {}, ["journal", "clock"]);
  return (
    <Section title={doneInRun > 0 ? "Got done" : "Done earlier"} aside={<a href={link({ view: "board" })}>Board</a>}>
      <div class="panel list">
        {branches?.map((branch) => (
          <div key={branch} class="item row">
            <span class="grow wide muted">
              Finished work waits on the branch <code>{branch}</code>
            </span>
            <a class="button" href={linkHere({ dialog: "land", branch })}>
              Review and merge
            </a>
          </div>
        ))}
        {done.map(({ id, title, assignee, summary, concerns }) => (
          <a key={id} class="item done" href={linkHere({ task: id })} data-item>
            <span class="good">
              <Icon name="check" />
            </span>
            <span class="grow">
              <b>{plainText(title)}</b> <span class="id">{id}</span>
              {summary && <span class="line muted">{gist(summary)}</span>}
              {concerns && <span class="line notable">Concerns: {gist(concerns)}</span>}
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
