import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Share, Spending } from "../../../api/dashboard/spending.ts";
import { addSpend, type Spend as Spent } from "../../../core/protocol/outcome.ts";
import { isTaskId } from "../../../core/protocol/task.ts";
import { plainText } from "../../../core/protocol/text/plain-text.ts";
import { Choice, Empty, Fault, Section } from "../parts/blocks.tsx";
import { useTint, Who } from "../parts/labels.tsx";
import { AMOUNT, type Measure, Meter, mainMeasure } from "../parts/meter.tsx";
import { useShowMore } from "../parts/show-more.tsx";
import { Subscriptions } from "../parts/subscriptions.tsx";
import { adjust, link, linkHere, type Route } from "../route.ts";
import { useRead } from "../server.ts";
import { useAmounts, useStatus } from "../status.ts";

const MEASURES: Record<Measure, string> = { usd: "Cost", tokens: "Tokens", turns: "Turns" };
const LABELLED_ROUNDS = { wide: 12, phone: 6 };

interface Reading {
  measure: Measure;
  worded(spend: Spent, measure?: Measure): string;
}

export function Spend({ all }: Route) {
  const { run, spend } = useStatus();
  const { cost } = useAmounts();
  const { data, fault } = useRead("spend", { all }, ["journal", "live"], "spend");
  const [chosen, setChosen] = useState<Measure>();
  if (!data) return <Fault text={fault} />;
  if (spend.total.turns === 0)
    return (
      <Empty icon="spend" title="Nothing has been spent">
        <p>An idle agent is never started. Once turns are taken, this shows what each agent, round and task cost.</p>
      </Empty>
    );

  const measure = chosen ?? mainMeasure(data.total);
  const worded: Reading["worded"] = (spent, as = measure) => (as === "usd" ? cost(spent) : AMOUNT[as](spent[as]));
  const reading = { measure, worded };
  const total = (!all && run?.spend) || data.total;
  const periods = { run: run ? "This run" : "The last run", all: "All time" };
  return (
    <div class="stack">
      <Fault text={fault} />
      <Choice
        of={periods}
        value={all ? "all" : "run"}
        pick={(period) => adjust({ all: period === "all" ? "1" : "" })}
      />
      <div class="figures">
        {(Object.keys(MEASURES) as Measure[]).map((each) => (
          <div key={each} class="figure">
            <span class="label">{MEASURES[each]}</span>
            <strong>{each === "tokens" && total.tokens === 0 ? "None reported" : worded(total, each)}</strong>
            {!all && <Meter spend={total} measure={each} />}
          </div>
        ))}
      </div>
      <Subscriptions />
      <Section title="By round" aside={<Choice of={MEASURES} value={measure} pick={setChosen} />}>
        <Chart rounds={data.byRound} {...reading} />
      </Section>
      <div class="split even">
        <Section title="By agent">
          <Bars shares={data.byAgent} {...reading} label={({ name }) => <Who name={name} />} />
        </Section>
        <Section title="By task">
          <Bars
            shares={data.byTask}
            {...reading}
            label={({ name, title }) => (
              <a href={linkHere({ task: name })} data-item>
                <span class="id">{name}</span> {plainText(title)}
              </a>
            )}
          />
        </Section>
      </div>
      {data.byModel.length > 0 && (
        <Section title="By model">
          <Bars shares={data.byModel} {...reading} label={({ name }) => plainText(name)} />
        </Section>
      )}
    </div>
  );
}

function Chart({ rounds, measure, worded }: Reading & { rounds: Spending["byRound"] }) {
  const tint = useTint();
  const most = Math.max(0, ...rounds.map(({ spend }) => spend[measure]));
  const every = Math.ceil(rounds.length / LABELLED_ROUNDS.wide);
  const onPhone = every * Math.ceil(rounds.length / every / LABELLED_ROUNDS.phone);
  if (most === 0) return <p class="panel padded muted">No turn has reported this measure.</p>;
  return (
    <div class="panel chart">
      <span class="axis muted small">{AMOUNT[measure](most)}</span>
      {rounds.map(({ round, spend, byAgent }, n) => (
        <a
          key={round}
          href={link({ view: "timeline", round: String(round) })}
          title={[
            `Round ${round}: ${worded(spend)}`,
            ...byAgent.map((share) => `${share.name}: ${worded(share.spend)}`),
          ].join("\n")}
        >
          <span class="pile">
            {byAgent
              .toSorted((a, b) => a.name.localeCompare(b.name))
              .map((share) => (
                <i
                  key={share.name}
                  style={{ ...tint(share.name), height: `${(100 * share.spend[measure]) / most}%` }}
                />
              ))}
          </span>
          <span class={`muted small ${n % onPhone ? "minor" : ""}`}>{n % every === 0 ? round : "\u00a0"}</span>
        </a>
      ))}
    </div>
  );
}

function Bars<T extends Share>(props: Reading & { shares: T[]; label(share: T): ComponentChildren }) {
  const { shares, label, measure, worded } = props;
  const tint = useTint();
  const ranked = shares.toSorted((a, b) => b.spend[measure] - a.spend[measure]);
  const [shown, more] = useShowMore(ranked, 10);
  const rest = ranked.slice(shown.length).map(({ spend }) => spend);
  const most = Math.max(...shares.map(({ spend }) => spend[measure])) || 1;
  return (
    <div class="panel padded bars">
      {shares.length === 0 && <p class="muted">None in this period.</p>}
      {shown.map((share) => (
        <div key={share.name} style={isTaskId(share.name) ? undefined : tint(share.name)}>
          <span class="name">{label(share)}</span>
          <span class="amount">{worded(share.spend)}</span>
          <span class="meter">
            <i style={{ width: `${(100 * share.spend[measure]) / most}%` }} />
          </span>
        </div>
      ))}
      {rest.length > 0 && (
        <div class="muted">
          <span class="name">The other {rest.length}</span>
          <span class="amount">{worded(rest.reduce(addSpend))}</span>
        </div>
      )}
      {more}
    </div>
  );
}
