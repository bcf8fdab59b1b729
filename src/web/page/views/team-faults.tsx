import { useState } from "preact/hooks";
import { WithCode } from "../parts/markdown.tsx";
import { useRead } from "../server.ts";

/** The start screen's finding that an agent's CLI is missing or logged out. Start stays on, as the run checks again. */
export function TeamFaults({ team }: { team?: string }) {
  const [tries, setTries] = useState(0);
  const { data: faults } = useRead("teamFaults", { team, tries }, ["settings"]);
  if (!faults) return <p class="muted small">Checking that the agents can start…</p>;
  if (faults.length === 0) return null;
  return (
    <div class="fault stack tight" role="alert">
      {faults.map((text) => (
        <p key={text}>
          <WithCode text={text} />
        </p>
      ))}
      <p class="row">
        <span class="grow small">
          After a change to PATH or another variable, restart <code>rounds ui</code>.
        </span>
        <button type="button" onClick={() => setTries(tries + 1)}>
          Check again
        </button>
      </p>
    </div>
  );
}
