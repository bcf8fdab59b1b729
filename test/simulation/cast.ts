// Agents and a user who do anything at all while `unruly` holds, and what they are asked to once it does not.
import { stringify } from "yaml";
import { builtOn, undone } from "../../src/core/board/undo.ts";
import { readWorkflow } from "../../src/core/protocol/settings/read-workflow.ts";
import { STATUSES } from "../../src/core/protocol/task.ts";

export const AGENTS = ["lead", "alice", "bob", "carol"];

const stages = [
  { id: "plan", title: "Plan", role: "alice", gates: ["review:carol"], escalate_to: "lead" },
  { id: "each", title: "Do {{item}}", role: "bob", for_each: "plan.items", partial: true },
  { id: "build", title: "Build", role: "bob", gates: ["checks", "approval"], attempts: 2 },
  { id: "poll", title: "Vote {{n}}", role: "alice", for_each: "plan.items", vote: "plan.items" },
  { id: "judge", title: "Judge", role: "carol", back_to: "build" },
];
const definition = readWorkflow(stringify({ stages }), "flow.yaml");

const OUTCOMES = [{ kind: "crashed", detail: "" }, { kind: "timed-out" }, { kind: "overload", detail: "" }];

export class Cast {
  unruly = true;

  constructor(readonly dice) {}

  passes = () => !this.unruly || this.dice.chance(0.7);

  turn(machine, turn) {
    const { dice, unruly } = this;
    const messages = this.passes() ? this.duty(machine, turn) : [];
    while (unruly && dice.chance(0.4)) messages.splice(dice.pick([0, 9]), 0, this.whim(machine, turn.task));
    const outcome = unruly && dice.chance(0.15) ? dice.pick(OUTCOMES) : undefined;
    return { messages, outcome, changed: turn.kind === "execute" && dice.chance(0.5) };
  }

  duty({ state }, { kind, task: ref, offered }) {
    if (kind === "plan") return offered.slice(0, 1).map((ref) => ({ type: "task-claim", ref }));
    if (kind === "review") return [{ type: "task-review", ref, verdict: this.passes() ? "approve" : "changes" }];
    // A report after a partial stage has to name what failed.
    const body = [...state.tasks.keys()].join(" ");
    const choice = this.dice.pick(["a", "b"]);
    const result = { items: ["a", "b"], choice, reason: "", passed: this.passes(), findings: "" };
    return [
      {
        type: "task-done",
        ref,
        result,
        body,
      },
    ];
  }

  whim({ state }, own?) {
    const { pick, chance } = this.dice;
    const any = () => pick([...state.tasks.keys()]) ?? "T-001";
    const ref = own && chance(0.6) ? own : any();
    const maybe = (value) => (chance(0.3) ? value : undefined);
    const gates = [pick(["check:test", "approval", `review:${pick(AGENTS)}`])];
    const links = { parent: maybe(ref), depends_on: maybe([any()]), gates: maybe(gates) };
    return pick([
      { type: "task-create", assignee: pick([...AGENTS, ""]), ...links },
      { type: "task-create", assignee: pick(AGENTS), ...links },
      { type: "task-update", ref, status: pick(STATUSES) },
      { type: "task-update", ref, assignee: pick([...AGENTS, "", "user"]) },
      { type: "task-update", ref: any(), ...links },
      { type: pick(["task-done", "task-claim", "request"]), ref },
      { type: pick(["task-review", "answer"]), ref, verdict: "approve" },
      { to: pick(AGENTS) },
    ]);
  }

  /** The user, while turns go on. */
  async meanwhile(machine) {
    const { dice } = this;
    if (!this.unruly || !dice.chance(0.15)) return;
    if (dice.chance(0.2)) return setStatus(machine, dice.pick(AGENTS), dice.pick(["active", "benched"]));
    machine.post("user", this.whim(machine));
    if (dice.chance(0.7)) await machine.fold();
  }

  /** The user, between runs. */
  async meddle(machine) {
    const { dice } = this;
    const tasks = [...machine.state.tasks.values()];
    const done = dice.pick(tasks.filter(({ status, assignee }) => status === "done" && assignee !== "bot"));
    if (done && dice.chance(0.3)) machine.store.commit(undone(machine.state, done, builtOn(tasks, done.id), ""));
    if (dice.chance(0.4))
      machine.post("user", { type: "request", proposal: { workflow: { name: "flow", definition } } });
    while (dice.chance(0.7)) machine.post("user", this.whim(machine));
    await machine.fold();
  }

  /** Takes the first action that the user is offered for a need. False if it has none that bears on the work. */
  heed(machine, { kind, ref, actions }) {
    const say = (fields) => machine.post("user", { ref, ...fields });
    const update = (fields) => say({ type: "task-update", ...fields });
    const lacksItsList = kind === "blocked" && machine.state.tasks.get(ref).blocked.endsWith("must be a list");
    const action = actions.at(kind === "approval" ? 1 : lacksItsList ? -1 : 0);
    const answer = () => say({ type: "answer", body: "a" });
    const take = {
      answer,
      retry: answer,
      approve: () => say({ type: "answer", verdict: "approve" }),
      cancel: () => update({ status: "cancelled" }),
      waive: () => update({ waive: [action.gate] }),
      wake: () => setStatus(machine, action.agent, "active"),
      "add-agent": () => AGENTS.map((name) => setStatus(machine, name, "active")),
      "mark-done": () => say(this.duty(machine, { task: ref })[0]),
      reassign: () => update({ assignee: this.dice.pick(AGENTS) }),
      "set-dependencies": () => update({ depends_on: action.dependencies }),
    }[action.kind];
    take?.();
    return !!take;
  }
}

function setStatus(machine, name, status) {
  machine.story.push(`${name} is ${status}`);
  const members = machine.team.members.map((member) => (member.name === name ? { ...member, status } : member));
  machine.team = { ...machine.team, members };
}
