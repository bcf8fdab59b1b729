import type { FunctionComponent } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { useKeys } from "./keys.ts";
import { useNotifications } from "./notify.ts";
import { Fault } from "./parts/blocks.tsx";
import { Header, type Tab } from "./parts/header.tsx";
import { Toasts } from "./parts/toasts.tsx";
import { type Route, useRoute } from "./route.ts";
import { useConnection, useRead } from "./server.ts";
import { needCount, StatusContext } from "./status.ts";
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
  const { data, fault } = useRead("status", {}, ["journal", "rooms", "settings", "live"]);
  const { data: waiting, fault: unknown } = useRead("waiting", {}, ["journal", "clock"]);
  const lost = connected ? undefined : `The connection is lost, so this may be out of date. ${fault ?? ""}`;
  const status = useMemo(() => data && { ...data, waiting: waiting ?? [], lost }, [data, waiting, lost]);
  useNotifications(waiting || unknown ? status : undefined);
  const { View = Overview, view = "overview" } = VIEWS.find(({ view }) => view === route.view) ?? {};
  useKeys(VIEWS.map(({ view }) => view));
  useEffect(() => void scrollTo(0, 0), [view]);
  useEffect(() => {
    if (status) document.title = `${needCount(status) > 0 ? `(${needCount(status)}) ` : ""}${status.project} · rounds`;
  }, [status]);

  const trouble = <Fault text={lost ?? fault ?? unknown} />;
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
      {route.dialog === "run" && <StartRun resume={route.resume} />}
      {route.dialog === "land" && <Land goal={route.branch ?? ""} />}
      {route.dialog === "keys" && <KeyHelp />}
      <Toasts />
    </StatusContext.Provider>
  );
}
