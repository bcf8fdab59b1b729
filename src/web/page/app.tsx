import type { FunctionComponent } from "preact";
import { useEffect } from "preact/hooks";
import { useKeys } from "./keys.ts";
import { Header, type Tab } from "./parts/header.tsx";
import { Fault } from "./parts/notes.tsx";
import { Toasts } from "./parts/toasts.tsx";
import { type Route, useRoute } from "./route.ts";
import { useConnection, useRead } from "./server.ts";
import { StatusContext } from "./status.ts";
import { AddTask } from "./views/add-task.tsx";
import { Board } from "./views/board.tsx";
import { Graph } from "./views/graph.tsx";
import { KeyHelp } from "./views/key-help.tsx";
import { Land } from "./views/land.tsx";
import { Overview } from "./views/overview.tsx";
import { Rooms } from "./views/rooms.tsx";
import { Spend } from "./views/spend.tsx";
import { StartRun } from "./views/start-run.tsx";
import { TaskSheet } from "./views/task.tsx";
import { Timeline } from "./views/timeline.tsx";
import { TurnSheet } from "./views/turn.tsx";

const VIEWS: (Tab & { View: FunctionComponent<Route> })[] = [
  { view: "overview", label: "Overview", View: Overview },
  { view: "board", label: "Board", View: Board },
  { view: "graph", label: "Graph", View: Graph },
  { view: "timeline", label: "Timeline", View: Timeline },
  { view: "rooms", label: "Rooms", View: Rooms },
  { view: "spend", label: "Spend", View: Spend },
];

export function App() {
  const route = useRoute();
  const connected = useConnection();
  const { data: status, fault } = useRead("status", {}, ["journal", "rooms", "settings", "live"]);
  const { View = Overview, view = "overview" } = VIEWS.find(({ view }) => view === route.view) ?? {};
  useKeys(VIEWS.map(({ view }) => view));
  useEffect(() => void scrollTo(0, 0), [view]);
  useEffect(() => {
    if (status)
      document.title = `${status.needs.length > 0 ? `(${status.needs.length}) ` : ""}${status.project} · rounds`;
  }, [status]);

  const lost = "The connection is lost, so this may be out of date. Start the dashboard again with: rounds ui";
  const trouble = <Fault text={connected ? fault : lost} />;
  if (!status) return <main>{trouble}</main>;
  return (
    <StatusContext.Provider value={status}>
      <Header tabs={VIEWS} current={view} />
      <main class={`view-${view}`}>
        {trouble}
        <View {...route} />
      </main>
      {route.task && <TaskSheet key={route.task} id={route.task} />}
      {route.turn && <TurnSheet key={route.turn} id={route.turn} />}
      {route.dialog === "task" && <AddTask />}
      {route.dialog === "run" && <StartRun />}
      {route.dialog === "land" && <Land goal={route.branch ?? ""} />}
      {route.dialog === "keys" && <KeyHelp />}
      <Toasts />
    </StatusContext.Provider>
  );
}
