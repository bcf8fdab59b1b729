import { useLayoutEffect, useRef } from "preact/hooks";
import { formatDuration } from "../../../core/protocol/text/amounts.ts";
import type { DescribedTurn } from "../../log-lines.ts";
import { Icon } from "../parts/icon.tsx";
import { useTint, Who } from "../parts/labels.tsx";
import { timeText, useNow } from "../parts/time.tsx";
import { linkHere } from "../route.ts";
import type { Read } from "../server.ts";
import { useStatus } from "../status.ts";
import { timeScale } from "../time-scale.ts";

const percent = (share: number): string => `${share * 100}%`;

/** The width of a gate's mark, with the gap beside it. */
const MARK_REM = 1.2;

/** Gives each mark the first row in which it covers no other, on a track that is at least `trackRem` wide. */
function markRows(places: number[], trackRem: number): number[] {
  const ends: number[] = [];
  return places.map((place) => {
    const free = ends.findIndex((end) => (place - end) * trackRem >= MARK_REM);
    const row = free < 0 ? ends.length : free;
    ends[row] = place;
    return row;
  });
}

export function Lanes({ rounds, picked }: { rounds: Read<"timeline">["rounds"]; picked: number }) {
  const tint = useTint();
  const turns = rounds.flatMap((round) => round.turns);
  const live = !!useStatus().run?.pid && turns.some(({ end }) => !end);
  const clock = useNow(live);
  const now = live ? clock : (rounds.at(-1)?.lastAt ?? clock);
  const place = timeScale(rounds, now);
  const span = (from: number, to?: number) => ({
    left: percent(place(from)),
    width: percent((to === undefined ? 1 : place(to)) - place(from)),
  });
  const byHand = rounds.flatMap((round) => round.byHand);
  const agents = [...new Set([...turns, ...byHand].map(({ agent }) => agent))].sort();
  const judgements = rounds.flatMap((round) => round.judgements);
  const rows = markRows(
    judgements.map(({ at }) => place(at)),
    Math.max(rounds.length * 5.5, Math.min(innerWidth / 16, 86) - 13),
  );
  const current = useRef<HTMLAnchorElement>(null);
  useLayoutEffect(() => {
    current.current?.scrollIntoView({ block: "nearest", inline: "center" });
  }, [picked]);

  function bar(turn: DescribedTurn) {
    const { id, kind, task, startedAt, end } = turn;
    const name = `Round ${turn.round}: ${turn.name}`;
    return (
      <a
        key={id}
        class={`bar turn-${kind} ${turn.problem ? "problem" : ""} ${live && !end ? "live" : ""}`}
        style={span(startedAt, end?.at ?? now)}
        href={linkHere({ turn: id })}
        aria-label={name}
        title={[name, formatDuration((end?.at ?? now) - startedAt), turn.problem].filter(Boolean).join(", ")}
        data-item
      >
        <span>{task ?? "plan"}</span>
      </a>
    );
  }

  return (
    <div class="panel lanes-frame">
      <div class="lanes" style={{ minWidth: `${7 + rounds.length * 5.5}rem` }}>
        <div class="lane head">
          <span class="lane-name muted">Round</span>
          <div class="track">
            {rounds.map(({ round, startedAt }, n) => (
              <a
                key={round}
                ref={round === picked ? current : undefined}
                class="round"
                style={span(startedAt, rounds[n + 1]?.startedAt)}
                href={linkHere({ round: String(round) })}
                aria-label={`Round ${round}`}
                aria-current={round === picked}
                title={`Round ${round}, from ${timeText(startedAt)}`}
              >
                <b>{round}</b> <time>{timeText(startedAt)}</time>
              </a>
            ))}
          </div>
        </div>
        {agents.map((agent) => (
          <div key={agent} class="lane" style={tint(agent)}>
            <span class="lane-name">
              <Who name={agent} />
            </span>
            <div class="track">
              {turns.filter((turn) => turn.agent === agent).map(bar)}
              {byHand
                .filter((turn) => turn.agent === agent)
                .map(({ at, task }) => (
                  <i
                    key={at}
                    class="by-hand"
                    style={{ left: percent(place(at)) }}
                    title={`A turn by hand${task ? `, on ${task}` : ""}`}
                  />
                ))}
            </div>
          </div>
        ))}
        {judgements.length > 0 && (
          <div class="lane">
            <span class="lane-name muted">Gates</span>
            <div class="track" style={{ height: `${2.7 + Math.max(...rows) * MARK_REM}rem` }}>
              {judgements.map(({ at, task, gate, verdict }, n) => (
                <a
                  key={n}
                  class={`verdict ${verdict === "failed" ? "is-blocked" : "is-done"}`}
                  style={{ left: percent(place(at)), top: `${0.8 + (rows[n] ?? 0) * MARK_REM}rem` }}
                  href={linkHere({ task })}
                  title={`${task} ${gate} ${verdict}`}
                >
                  <Icon name={verdict === "failed" ? "close" : "check"} />
                </a>
              ))}
            </div>
          </div>
        )}
      </div>
    </div>
  );
}
