import type { Proof, Status } from "../../../core/protocol/task.ts";
import { plainText } from "../../../core/protocol/text/plain-text.ts";
import { linkHere } from "../route.ts";
import { useStatus } from "../status.ts";

const HUES = [275, 190, 55, 340, 140, 235, 95, 20, 310, 165];

export const STATUS_LABELS: Record<Status, string> = {
  pending: "Pending",
  "in-progress": "In progress",
  "in-review": "In review",
  blocked: "Blocked",
  done: "Done",
  cancelled: "Cancelled",
};

export const StatusPill = ({ status }: { status: Status }) => (
  <span class={`pill is-${status}`}>{STATUS_LABELS[status]}</span>
);

export const ProofPill = ({ proof }: { proof?: Proof }) =>
  proof ? <span class={`pill is-${proof}`}>{proof}</span> : null;

/** Gives the style that sets an agent's colour. Whoever is not on the team is grey. */
export function useTint(): (name: string) => Record<string, number> {
  const { agents } = useStatus();
  return (name) => {
    const n = agents.findIndex((agent) => agent.name === name);
    return { "--hue": HUES[n % HUES.length] ?? 0, "--vivid": n < 0 ? 0 : 1 };
  };
}

export const Avatar = ({ name }: { name: string }) => (
  <span class="avatar" style={useTint()(name)} aria-hidden="true">
    {[...name][0]}
  </span>
);

export const Who = ({ name }: { name: string }) => (
  <span class="who">
    <Avatar name={name} />
    <span>{name}</span>
  </span>
);

export const TaskLink = ({ id }: { id: string }) => (
  <a class="ref" href={linkHere({ task: id })}>
    {id}
  </a>
);

/** Plain text in which each id of a task or a turn is a link. */
export const Linked = ({ text }: { text: string }) => (
  <>
    {plainText(text)
      .split(/(?<!rounds\/(?:task\/)?)\b([TR]-\d{3,}|\d{1,9}-\S{1,60}-[0-9a-f]{8})\b/)
      .map((part, n) => (n % 2 === 1 ? reference(part) : part))}
  </>
);

function reference(id: string) {
  if (id.startsWith("T-")) return <TaskLink id={id} />;
  return id.startsWith("R-") ? <span class="ref">{id}</span> : <a href={linkHere({ turn: id })}>{id}</a>;
}
