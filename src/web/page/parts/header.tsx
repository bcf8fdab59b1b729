import { useState } from "preact/hooks";
import { canNotify, notifies, switchNotifications } from "../notify.ts";
import { link, linkHere } from "../route.ts";
import { act } from "../server.ts";
import { needCount, useStatus } from "../status.ts";
import { ActionButton } from "./form.tsx";
import { Icon, type IconName } from "./icon.tsx";

export interface Tab {
  view: IconName;
  label: string;
}

const root = document.documentElement;
root.style.colorScheme = localStorage.getItem("theme") ?? "";

function switchTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.style.colorScheme = root.style.colorScheme ? "" : system === "dark" ? "light" : "dark";
  localStorage.setItem("theme", root.style.colorScheme);
}

export function Header({ tabs, current }: { tabs: Tab[]; current: string }) {
  const status = useStatus();
  const { project, unread, run, round } = status;
  const [notifying, setNotifying] = useState(notifies);
  const counts: Partial<Record<string, number>> = { overview: needCount(status), rooms: unread };
  return (
    <header class="top">
      <a class="brand" href={link({ view: "overview" })}>
        <svg viewBox="0 0 24 24" aria-hidden="true" class={run?.pid ? "turning" : undefined}>
          <circle cx="12" cy="12" r="9" />
        </svg>
        <b>{project}</b>
      </a>
      <nav aria-label="Views">
        {tabs.map(({ view, label }) => (
          <a key={view} href={link({ view })} aria-current={view === current && "page"}>
            <Icon name={view} />
            {label}
            {!!counts[view] && <span class="badge">{counts[view]}</span>}
          </a>
        ))}
      </nav>
      {run?.pid && <span class="pill is-active">Live, round {round}</span>}
      <a class="button quiet wide-only" href={linkHere({ dialog: "keys" })} aria-label="Keys" title="Keys (?)">
        <Icon name="keys" />
      </a>
      {canNotify && (
        <ActionButton
          class="quiet bell"
          aria-label="Notify me"
          aria-pressed={notifying}
          action={() => switchNotifications().finally(() => setNotifying(notifies()))}
        >
          <Icon name="bell" />
        </ActionButton>
      )}
      <button type="button" class="quiet" onClick={switchTheme} aria-label="Light or dark" title="Light or dark">
        <Icon name="theme" />
      </button>
      <a class="button" href={linkHere({ dialog: "task" })} aria-label="Add a task" title="Add a task (n)">
        <Icon name="add" />
        <span class="wide-only">Add a task</span>
      </a>
      {run?.pid && (
        <a
          class="button"
          href={linkHere({ dialog: "run" })}
          aria-label="Give a goal"
          title="Give the live run a goal (r)"
        >
          <Icon name="start" />
          <span class="wide-only">Give a goal</span>
        </a>
      )}
      {run?.pid ? (
        <ActionButton action={() => act("stop", {}).then(() => "The run has stopped. Nothing is lost.")}>
          <Icon name="stop" />
          Stop
        </ActionButton>
      ) : (
        <a class="button primary" href={linkHere({ dialog: "run" })} title="Start a run (r)">
          <Icon name="start" />
          Run
        </a>
      )}
    </header>
  );
}
