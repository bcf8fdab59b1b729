import type { Card } from "../../../api/dashboard/cards.ts";
import { isFinished, PRIORITIES, STATUSES, type Status } from "../../../core/protocol/task.ts";
import { counted } from "../../../core/protocol/text/amounts.ts";
import { plainText } from "../../../core/protocol/text/plain-text.ts";
import { linkHere } from "../route.ts";
import { ProofPill, STATUS_LABELS, Who } from "./labels.tsx";
import { useShowMore } from "./show-more.tsx";

/** On a phone the columns stand below one another, so a long one would hide the rest. */
const CARDS_AT_FIRST = matchMedia("(width < 48rem)").matches ? 5 : 25;

interface Props {
  cards: Card[];
  /** The tasks to highlight, which also come first. */
  marked?: Set<string>;
}

export function Columns({ cards, marked }: Props) {
  const columns = STATUSES.map((status) => ({ status, own: cards.filter((card) => card.status === status) }));
  return (
    <div class="columns">
      {columns.map(
        ({ status, own }) =>
          (own.length > 0 || status !== "cancelled") && (
            <Column key={status} status={status} cards={own} marked={marked} />
          ),
      )}
    </div>
  );
}

function Column({ status, cards, marked }: Props & { status: Status }) {
  const rank = ({ id, priority }: Card): number =>
    marked?.has(id) ? -1 : isFinished(status) ? 0 : PRIORITIES.indexOf(priority);
  const ordered = (isFinished(status) ? cards.toReversed() : cards).toSorted((a, b) => rank(a) - rank(b));
  const [shown, more] = useShowMore(ordered, CARDS_AT_FIRST);
  return (
    <section class={`column is-${status} ${cards.length === 0 ? "bare" : ""}`} aria-label={STATUS_LABELS[status]}>
      <h3>
        <i class="dot" />
        {STATUS_LABELS[status]}
        <span class="count">{cards.length}</span>
      </h3>
      {shown.map(({ id, title, priority, assignee, attempts, held, proof }) => (
        <a key={id} class={`task-card ${marked?.has(id) ? "marked" : ""}`} href={linkHere({ task: id })} data-item>
          <span class="row">
            <span class="id">{id}</span>
            <ProofPill proof={proof} />
            {priority !== "medium" && <span class={`tag priority-${priority}`}>{priority}</span>}
            {!!attempts && <span class="tag">{counted(attempts, "attempt")} used</span>}
          </span>
          <b>{plainText(title)}</b>
          {held && <span class="held">{plainText(held)}</span>}
          {assignee && <Who name={assignee} />}
        </a>
      ))}
      {more}
    </section>
  );
}
