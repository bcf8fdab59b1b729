import { graphlib, layout } from "@dagrejs/dagre";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { counted } from "../../../core/protocol/text/amounts.ts";
import { plainText } from "../../../core/protocol/text/plain-text.ts";
import { Empty, Fault, Section } from "../parts/blocks.tsx";
import { Avatar, STATUS_LABELS } from "../parts/labels.tsx";
import { useShowMore } from "../parts/show-more.tsx";
import { adjust, linkHere, type Route } from "../route.ts";
import { useRead } from "../server.ts";
import { directEdges, type Edge, type Group, linkedGroups } from "../task-groups.ts";

const NODE = { width: 208, height: 84 };
const READABLE_ZOOM = 0.65;
const ZOOM_STEP = 1.3;

export function Graph({ focus: linked, find = "" }: Route) {
  const { data, fault } = useRead("board");
  const words = find.trim().toLowerCase();
  const found = words
    ? data?.cards.filter(({ id, title }) => `${id} ${title}`.toLowerCase().includes(words))
    : undefined;
  const focus = found ? found[0]?.id : linked;
  const marked = new Set(found?.map(({ id }) => id) ?? [linked]);
  const groups = useMemo(() => linkedGroups(data?.cards ?? [], focus), [data, focus]);
  const [shown, more] = useShowMore(groups, 4, "more groups");
  if (!data) return <Fault text={fault} />;
  if (groups.length === 0)
    return (
      <Empty icon="graph" title="No task waits for another">
        <p>Dependencies and subtasks are drawn here, from what comes first to what comes last.</p>
      </Empty>
    );
  const alone = data.cards.length - groups.reduce((count, { cards }) => count + cards.length, 0);
  const legend = (
    <span class="legend">
      <i class="edge" /> dependency <i class="edge subtask" /> subtask
    </span>
  );
  return (
    <Section title="What waits for what" aside={legend}>
      <div class="stack tight">
        <Fault text={fault} />
        <div class="row">
          <input
            type="search"
            placeholder="Find a task"
            aria-label="Find a task"
            value={find}
            onInput={({ currentTarget }) => adjust({ find: currentTarget.value })}
          />
          {found && <span class="muted">{counted(found.length, "task")} found</span>}
        </div>
        {shown.map((group) => (
          <Drawing key={group.centre.id} group={group} focus={focus} marked={marked} />
        ))}
        {more}
        {alone > 0 && <p class="muted">Not drawn: {counted(alone, "task")} with no link.</p>}
      </div>
    </Section>
  );
}

function Drawing({ group, focus, marked }: { group: Group; focus?: string; marked: Set<string | undefined> }) {
  const [cards, more] = useShowMore(group.cards, 40, "more of this group");
  const ids = new Set(cards.map(({ id }) => id));
  const edges = directEdges(group.edges.filter(({ from, to }) => ids.has(from) && ids.has(to)));
  const graph = useMemo(() => laidOut([...ids].sort(), edges), [JSON.stringify(edges)]);
  const { width = 1, height } = graph.graph();
  const frame = useRef<HTMLDivElement>(null);
  const [zoom, setZoom] = useState(1);
  const fitting = (): number => Math.min(1, (frame.current?.clientWidth ?? width) / (width + 2));
  useLayoutEffect(() => setZoom(Math.max(READABLE_ZOOM, fitting())), [width]);
  const focused = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    focused.current?.scrollIntoView({ block: "nearest", inline: "center" });
    if (!document.activeElement?.matches("input")) focused.current?.focus();
  }, [focus]);
  return (
    <div class="panel">
      <div class="row end">
        <button
          type="button"
          class="quiet"
          aria-label="Zoom out"
          onClick={() => setZoom(Math.max(fitting() / 2, zoom / ZOOM_STEP))}
        >
          −
        </button>
        <button type="button" class="quiet" aria-label="Zoom in" onClick={() => setZoom(Math.min(1, zoom * ZOOM_STEP))}>
          +
        </button>
        <button type="button" class="quiet" onClick={() => setZoom(fitting())}>
          Fit
        </button>
      </div>
      <div class="graph-frame" ref={frame}>
        <div class="graph-size" style={{ width: width * zoom, height: (height ?? 0) * zoom }}>
          <div class="graph" style={{ width, height, scale: String(zoom) }}>
            <svg width={width} height={height} aria-hidden="true">
              {edges.map(({ from, to, kind }) => (
                <path key={`${from} ${to}`} class={kind} d={curve(graph, from, to)} />
              ))}
            </svg>
            {cards.map(({ id, title, status, assignee, held }) => (
              <a
                key={id}
                ref={id === focus ? focused : undefined}
                class={`node is-${status} ${marked.has(id) ? "marked" : ""}`}
                style={{ ...NODE, left: graph.node(id).x - NODE.width / 2, top: graph.node(id).y - NODE.height / 2 }}
                href={linkHere({ task: id })}
                title={plainText([title, held].filter(Boolean).join("\n"))}
                data-item
              >
                <span class="row">
                  <span class="id">{id}</span>
                  <span class="grow state">{STATUS_LABELS[status]}</span>
                  {assignee && <Avatar name={assignee} />}
                </span>
                <b>{plainText(title)}</b>
                {held && <span class="held">{plainText(held)}</span>}
              </a>
            ))}
          </div>
        </div>
      </div>
      {more}
    </div>
  );
}

function laidOut(ids: string[], edges: Edge[]): graphlib.Graph {
  const graph = new graphlib.Graph().setGraph({ rankdir: "LR", nodesep: 14, ranksep: 56, marginx: 20, marginy: 20 });
  for (const id of ids) graph.setNode(id, { ...NODE });
  for (const { from, to } of edges) graph.setEdge(from, to, {});
  layout(graph);
  return graph;
}

/** An SVG path with an arrowhead, from one node's right edge to the other's left, around any nodes between. */
function curve(graph: graphlib.Graph, from: string, to: string): string {
  const [a, b] = [graph.node(from), graph.node(to)];
  const bends = graph.edge(from, to).points.filter((_, n, all) => n % 2 === 0 && n > 0 && n < all.length - 1);
  const half = NODE.width / 2;
  let [x, y] = [a.x + half, a.y];
  let path = `M${x} ${y}`;
  for (const next of [...bends, b]) {
    const middle = (x + next.x - half) / 2;
    path += `C${middle} ${y} ${middle} ${next.y} ${next.x - half} ${next.y}${next === b ? "" : `h${NODE.width}`}`;
    [x, y] = [next.x + half, next.y];
  }
  return `${path}m-6 -4l5 4l-5 4`;
}
