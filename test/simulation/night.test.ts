// A night on a subscription, on the real engine with a simulated clock. Each turn's outcome is what the
// Claude Code reader makes of the events that the CLI prints in that case.
import { expect, test } from "vitest";
import { subscriptionsOf } from "../../src/api/queries/subscriptions.ts";
import { asMember } from "../../src/core/board/team.ts";
import { choicesFor } from "../../src/core/protocol/settings/model-choice.ts";
import { readRole } from "../../src/core/protocol/settings/read-role.ts";
import { claudeReader } from "../../src/providers/claude/events.ts";
import { Machine } from "./machine.ts";

const [MINUTE, HOUR] = [60_000, 3_600_000];
const LIMITS = { tokens: 1e9, turns: 200, stallRounds: 3, weeklyPercent: 90 };

const retry = (error) => ({ type: "system", subtype: "api_retry", error });
const SUCCESS = { type: "result", is_error: false };
const failure = (error, api_error_status, result) => [
  { type: "assistant", error },
  { type: "result", is_error: true, api_error_status, result },
];
const rateLimit = (rate_limit_info) => ({ type: "rate_limit_event", rate_limit_info });
const limitHit = (rateLimitType, reset) => [
  rateLimit({ status: "rejected", rateLimitType, resetsAt: reset / 1000 }),
  ...failure("rate_limit", 429, "You've hit your limit"),
];
const windows = (fiveHour, weekly, more = {}) => {
  const window = ([percent, reset]) => ({ utilization: percent / 100, resetsAt: reset / 1000 });
  return rateLimit({
    status: "allowed",
    unifiedWindows: { five_hour: window(fiveHour), seven_day: window(weekly) },
    ...more,
  });
};

/** Runs `count` tasks, dealt out to the roles. `api` gives the CLI's events for a turn. A turn that works takes 12 minutes. */
async function night({ roles, count, api, limits = {}, attempts = 3, parallel = 1 }) {
  const agents = Object.entries(roles).map(([name, header]) => readRole(`---\n${header}\n---\n`, name));
  const turns = [];
  const turn = (machine, { task, using, agent }) => {
    const reader = claudeReader({});
    const printed = api({
      at: machine.now - start,
      start,
      task,
      model: using.model,
      done: turns.filter(({ ok }) => ok).length,
    });
    const events = printed.flatMap((event) => reader.line(JSON.stringify(event)));
    const { outcome } = events.find((event) => event.outcome);
    const ok = outcome.kind === "exited";
    turns.push({ task, agent, ok, model: using.model, kind: outcome.kind, at: machine.now - start });
    machine.now += ok ? 12 * MINUTE : 2000;
    const spend = { usd: ok ? 10 : 0, tokens: 0, turns: ok ? 1 : 0, unpriced: 0 };
    const subscription = events.findLast(({ kind }) => kind === "subscription")?.report;
    return { outcome, spend, subscription, changed: ok, messages: ok ? [{ type: "task-done", ref: task }] : [] };
  };
  const team = { members: agents.map((role) => asMember(role)), checks: [], gates: [], attempts };
  const charged = [];
  const watch = { step() {}, commit: (_, events) => charged.push(...events.filter(({ set }) => set?.attempts)) };
  const machine = new Machine(team, { pick: ([first]) => first, chance: () => true }, { turn, meanwhile() {} }, watch);
  const start = machine.now;
  machine.choices = ({ agent, task }) =>
    choicesFor(
      agents.find(({ name }) => name === agent),
      machine.state.tasks.get(task)?.attempts ?? 0,
    );
  for (let n = 0; n < count; n++)
    machine.post("user", { type: "task-create", assignee: agents[n % agents.length].name });
  await machine.fold();
  const stop = await machine.run({
    scope: [],
    parallel,
    parallelChecks: 1,
    limits: { ...LIMITS, ...limits },
    attended: false,
  });
  const open = [...machine.state.tasks.values()].filter(({ status }) => status !== "done");
  return { stop, turns, open, charged, state: machine.state, hours: (machine.now - start) / HOUR, now: machine.now };
}

test("30 tasks are done through a token refresh, a lost network, an overload and two limits, at no attempt", async () => {
  const api = ({ at, start, model }) => {
    const during = (from, to) => at >= from * HOUR && at < to * HOUR;
    if (during(1, 1.5)) return [retry("unknown"), ...failure("server_error", null, "Connection refused")];
    if (during(2, 2.3)) return [retry("overloaded"), ...failure("server_error", 529, "Overloaded")];
    if (during(3.5, 5)) return limitHit("five_hour", start + 5 * HOUR);
    if (at >= 6 * HOUR && model === "opus") return limitHit("seven_day_opus", start + 70 * HOUR);
    const fiveHour = [((at % (5 * HOUR)) / HOUR) * 20, start + (at < 5 * HOUR ? 5 : 10) * HOUR];
    const usage = windows(fiveHour, [70 + at / HOUR, start + 70 * HOUR]);
    return [...(during(0.3, 0.5) ? [retry("authentication_failed")] : []), usage, SUCCESS];
  };
  const roles = { alice: "model: opus\nfallback: [sonnet]", bob: "model: sonnet" };
  const { stop, turns, open, charged, state, hours, now } = await night({ roles, count: 30, api });

  expect([stop, open, charged]).toEqual([{ kind: "finished" }, [], []]);
  expect(turns.filter(({ ok }) => ok)).toHaveLength(30);
  expect(new Set(turns.map(({ kind }) => kind))).toEqual(new Set(["exited", "overload", "usage-limit"]));
  expect(turns.filter(({ kind }) => kind === "usage-limit")).toHaveLength(2);
  expect(turns.findLast(({ agent }) => agent === "alice").model).toBe("sonnet");
  expect(hours).toBeLessThan(9);
  const [fiveHour, weekly] = subscriptionsOf(state, undefined, now)[0].windows;
  expect(weekly.used).toBeCloseTo(weekly.current.percent - 70);
  expect(fiveHour.used).toBeGreaterThan(100);
});

test.each([
  ["far off ends the run", 70, "limit", 3],
  ["near is slept through", 3, "finished", 5],
])("at the weekly percentage, a reset that is %s", async (_, reset, kind, done) => {
  const api = ({ at, start, done }) => [
    windows(
      [1, start + 99 * HOUR],
      at < reset * HOUR ? [80 + 5 * done, start + reset * HOUR] : [1, start + 170 * HOUR],
    ),
    SUCCESS,
  ];
  const { stop, turns } = await night({ roles: { alice: "model: opus" }, count: 5, api });
  expect([stop.kind, turns.length]).toEqual([kind, done]);
});

test("near the five-hour limit it sleeps only if going beyond would be billed", async () => {
  const second = async (overageStatus) => {
    const api = ({ start }) => [windows([91, start + 2 * HOUR], [10, start + 70 * HOUR], { overageStatus }), SUCCESS];
    return (await night({ roles: { alice: "model: opus" }, count: 2, api })).turns[1].at;
  };
  expect(await second("allowed")).toBeGreaterThanOrEqual(2 * HOUR);
  expect(await second("rejected")).toBeLessThan(HOUR);
});

test("the default dollar limit counts only what is paid for", async () => {
  const api = ({ done }) => [rateLimit({ status: "allowed", overageInUse: done >= 5 }), SUCCESS];
  const { stop, turns } = await night({
    roles: { alice: "model: opus" },
    count: 20,
    api,
    limits: { usd: 25, paidOnly: true },
  });
  expect([stop, turns.length]).toEqual([{ kind: "limit", reason: "the budget of $25 is spent" }, 8]);
});

const unknown = (at) => failure("unknown", 418, `Something new (request req_${at})`);

test.each([1, 3])(
  "an unknown failure of every task is waited out, and with %d attempts costs none",
  async (attempts) => {
    const api = ({ at }) => (at < 20 * MINUTE ? unknown(at) : [SUCCESS]);
    const { stop, open, state } = await night({ roles: { alice: "model: opus" }, count: 4, api, attempts });
    expect([stop.kind, open]).toEqual(["finished", []]);
    expect([...state.tasks.values()].filter((task) => task.attempts)).toEqual([]);
  },
);

test("one that never ends stops the run with its words, and leaves every attempt", async () => {
  const { stop, open } = await night({ roles: { alice: "model: opus" }, count: 4, api: ({ at }) => unknown(at) });
  expect(stop).toEqual({
    kind: "limit",
    reason: expect.stringMatching(/claude \(opus\) keeps failing.*Something new/),
  });
  expect(open.map(({ attempts = 0 }) => attempts)).toEqual([0, 0, 0, 0]);
});

test.each([[["T-002"]], [["T-001", "T-002"]]])(
  "a failure of only %j is theirs, and the others are done",
  async (bad) => {
    const api = ({ at, task }) => (bad.includes(task) ? unknown(at) : [SUCCESS]);
    const { open } = await night({ roles: { alice: "model: opus" }, count: 5, api });
    expect(open.map(({ id, status }) => [id, status])).toEqual(bad.map((id) => [id, "blocked"]));
  },
);
