import { useEffect, useRef } from "preact/hooks";
import type { Card } from "../../../api/dashboard/cards.ts";
import { PRIORITIES } from "../../../core/protocol/task.ts";
import { counted } from "../../../core/protocol/text/amounts.ts";
import { oneLine } from "../../../core/protocol/text/plain-text.ts";
import { Empty, Fault } from "../parts/blocks.tsx";
import { Columns } from "../parts/columns.tsx";
import { Options } from "../parts/form.tsx";
import { adjust, link, linkHere, type Route } from "../route.ts";
import { useRead } from "../server.ts";
import { useStatus } from "../status.ts";

/** No agent can have this name. */
const NOBODY = "(nobody)";

export function Board(route: Route) {
  const { unfolded, run } = useStatus();
  const { data, fault } = useRead("board", { all: route.all, notes: route.find && "1" }, ["journal"], "board");
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (!route.focus) return;
    box.current?.focus();
    adjust({ focus: undefined });
  }, [route.focus]);

  const { cards = [], hasArchive } = data ?? {};
  const shown = cards.filter(matcher(route));
  const assignees = new Set([...cards.map(({ assignee }) => assignee || NOBODY), route.agent ?? NOBODY]);
  const roots = new Set([...cards.flatMap(({ root }) => root ?? []), ...(route.goal ? [route.goal] : [])]);
  const titles = new Map(cards.map(({ id, title }) => [id, title]));
  const filter = (key: "find" | "agent" | "priority" | "goal") => ({
    value: route[key] ?? "",
    onInput: ({ target }: Event) => adjust({ [key]: (target as HTMLInputElement).value }),
  });
  return (
    <>
      <Fault text={fault} />
      <div class="toolbar">
        <input ref={box} type="search" placeholder="Find a task" aria-label="Find a task" {...filter("find")} />
        <select aria-label="Assignee" {...filter("agent")}>
          <option value="">Any assignee</option>
          <Options of={[...assignees].sort()} />
        </select>
        <select aria-label="Priority" {...filter("priority")}>
          <option value="">Any priority</option>
          <Options of={PRIORITIES} />
        </select>
        {roots.size > 0 && (
          <select aria-label="Goal" {...filter("goal")}>
            <option value="">Any goal</option>
            {[...roots].map((id) => (
              <option key={id} value={id}>
                {id} {oneLine(titles.get(id) ?? "(archived)", 40)}
              </option>
            ))}
          </select>
        )}
        {hasArchive && (
          <label class="tick">
            <input type="checkbox" checked={!!route.all} onChange={() => adjust({ all: route.all ? "" : "1" })} />
            Archived too
          </label>
        )}
        <span class="muted total">
          {shown.length < cards.length && `${shown.length} of `}
          {data && counted(cards.length, "task")}
          {unfolded > 0 && !run?.pid && `, and ${counted(unfolded, "message")} yet to fold`}
        </span>
      </div>
      {shown.length > 0 && <Columns cards={shown} />}
      {data && cards.length === 0 && (
        <Empty icon="board" title="The board is empty">
          <p>Add a task, or start a run with a goal and let the team split it up.</p>
          <a class="button primary" href={linkHere({ dialog: "task" })}>
            Add the first task
          </a>
        </Empty>
      )}
      {cards.length > 0 && shown.length === 0 && (
        <Empty icon="board" title="No task matches">
          {hasArchive && !route.all && (
            <a class="button" href={linkHere({ all: "1" })}>
              Look in the archive too
            </a>
          )}
          <a class="button" href={link({ view: "board" })}>
            Clear the filters
          </a>
        </Empty>
      )}
    </>
  );
}

function matcher({ find = "", agent, priority, goal }: Route): (card: Card) => boolean {
  const fold = (text: string): string => text.normalize().toLowerCase();
  const words = fold(find).split(/\s+/).filter(Boolean);
  return (card) =>
    (!agent || (card.assignee || NOBODY) === agent) &&
    (!priority || card.priority === priority) &&
    (!goal || card.id === goal || card.root === goal) &&
    words.every((word) =>
      fold(`${card.id} ${card.title} ${card.assignee} ${card.goal ?? ""} ${card.notes ?? ""}`).includes(word),
    );
}
