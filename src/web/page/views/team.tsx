import type { AgentStatus } from "../../../api/queries/status.ts";
import { oneLine } from "../../../core/protocol/text/plain-text.ts";
import { Section } from "../parts/blocks.tsx";
import { ActionButton, Form } from "../parts/form.tsx";
import { Avatar, Linked, TaskLink } from "../parts/labels.tsx";
import { useShowMore } from "../parts/show-more.tsx";
import { Time } from "../parts/time.tsx";
import { link, linkHere } from "../route.ts";
import { act } from "../server.ts";
import { useAmounts, useStatus } from "../status.ts";

const QUESTIONS_SHOWN = 4;
const ORDER: AgentStatus["state"][] = ["stuck", "active", "due", "waiting", "idle", "benched", "retired"];

export function Team() {
  const { agents, questions } = useStatus();
  const ordered = agents.toSorted((a, b) => ORDER.indexOf(a.state) - ORDER.indexOf(b.state));
  const [shown, more] = useShowMore(ordered, 8);
  return (
    <Section title="Team">
      <div class="panel list">
        {shown.map((agent) => (
          <Member key={agent.name} {...agent} />
        ))}
        {questions.slice(-QUESTIONS_SHOWN).map(({ id, from, to, subject }) => (
          <a key={id} class="item line" href={link({ view: "rooms", room: id.split("/")[0] })}>
            <span class="muted">
              {from} waits for an answer from {to.join(", ")}:
            </span>{" "}
            {oneLine(subject, 120)}
          </a>
        ))}
        {agents.length === 0 && (
          <p class="item muted">
            No agents yet. Add one with <code>rounds agent add NAME</code>
          </p>
        )}
        {more}
      </div>
    </Section>
  );
}

export async function tell(agent: string, words = ""): Promise<string> {
  const told = await act("tell", { agent, words });
  if (told === "interrupted") return `Told ${agent} in the middle of its turn.`;
  return `${agent} reads it in its next turn.${told === "no-run" ? " No run is live, so press Run." : ""}`;
}

export const benchedWarning = (agent: string): string => `${agent} is benched, and reads nothing until you wake it.`;

export const Wake = ({ agent, label }: { agent: string; label: string }) => (
  <ActionButton action={() => act("wake", { agent }).then(() => `${agent} is active again.`)}>{label}</ActionButton>
);

// `next`, and the reason of a benched agent, are commands for a terminal. The page names its own controls instead.
function Member({ name, state, reason: given, task, turn, next, spend, lastActivity, ...facts }: AgentStatus) {
  const reason = state === "benched" ? "takes no turns until you wake it" : given;
  const { spent } = useAmounts();
  const about = Object.values(facts).filter((fact) => typeof fact === "string");

  return (
    <details class="member">
      <summary class="item" data-item>
        <Avatar name={name} />
        <span class="grow">
          <b>{name}</b> <span class="muted small">{about.join(" · ")}</span>
          <span class="line muted">
            <Linked text={task && !reason.includes(task) ? `${task}: ${reason}` : reason} />
          </span>
        </span>
        <span class={`pill is-${state}`}>{state}</span>
      </summary>
      <div class="stack tight">
        <p class="row muted">
          {task && <TaskLink id={task} />}
          {turn && <a href={linkHere({ turn })}>Watch its turn</a>}
          {spend.turns > 0 && <span>So far: {spent(spend)}.</span>}
          {lastActivity && (
            <span>
              Last active <Time at={lastActivity} />
            </span>
          )}
        </p>
        {next && (
          <p class="notable">
            {turn
              ? "Watch its turn, then tell it what to do or stop the turn."
              : "Fix the cause, then tell it to go on. Its turns are on the timeline."}
          </p>
        )}
        <Form
          class="row"
          draft={`tell ${name}`}
          action={({ words }) => tell(name, words).then((said) => (state === "benched" ? benchedWarning(name) : said))}
        >
          <input class="grow" name="words" required placeholder={`Tell ${name}…`} aria-label={`Tell ${name}`} />
          <button type="submit">Tell</button>
          {state === "benched" && <Wake agent={name} label="Wake" />}
          {turn && (
            <ActionButton action={() => act("stop", { agent: name }).then(() => `${name} has stopped.`)}>
              Stop its turn
            </ActionButton>
          )}
        </Form>
      </div>
    </details>
  );
}
