import { useRef } from "preact/hooks";
import { OPTION_LABELS, TRUST_LABEL } from "../../controls.ts";
import { Fault, Output } from "../parts/blocks.tsx";
import { FactList } from "../parts/facts.tsx";
import type { Read } from "../server.ts";
import { TeamFaults } from "./team-faults.tsx";

interface Props {
  screen?: Read<"startScreen">;
  fault?: string;
  /** The form's choice of team. */
  team?: string;
}

/** What a run would start with, and the choices that are left. */
export function StartScreen({ screen: latest, fault, team }: Props) {
  // The server gives no screen while the run starts. Keep the last one, so that its checkboxes stay in the form.
  const kept = useRef(latest);
  kept.current = latest ?? kept.current;
  const screen = kept.current;
  if (!screen) return fault ? <Fault text={fault} /> : <p class="muted">Looking at the project…</p>;
  return (
    <section class="stack tight" aria-label="What it starts with">
      <FactList facts={Object.fromEntries(screen.rows.map(({ label, lines }) => [label, lines.join("\n")]))} />
      {screen.warnings.map((text) => (
        <p key={text} class="notable">
          {text}
        </p>
      ))}
      {screen.powers && (
        <div class="notable">
          <Output text={screen.powers} />
          {/* Without a name, it is never kept in a draft. */}
          <Tick key={screen.shown} label={TRUST_LABEL} required />
        </div>
      )}
      <div class="row">
        {screen.canRecruit && <Tick name="team" value="recruiter" label="Have the recruiter propose a team" />}
        {screen.hasChanges && <Tick name="changes" value="take" label={OPTION_LABELS["take-changes"]} />}
        {screen.offersInPlace && <Tick name="place" value="in-place" label={OPTION_LABELS["in-place"]} />}
      </div>
      <TeamFaults team={team} />
      <Fault text={fault} />
    </section>
  );
}

const Tick = ({ label, ...rest }: { name?: string; value?: string; label: string; required?: boolean }) => (
  <label class="tick">
    <input type="checkbox" {...rest} />
    {label}
  </label>
);
