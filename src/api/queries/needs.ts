import { blockingGate } from "../../core/board/block-reason.ts";
import { nextGate } from "../../core/board/gates.ts";
import { unreadMail } from "../../core/board/mail.ts";
import { isOpen, type State, workOf } from "../../core/board/state.ts";
import { isActive, memberOf, staffOf, taskOfTemp } from "../../core/board/team.ts";
import { describeWait } from "../../core/board/waits.ts";
import { isJudgedBy, parseGate, reviewerOf, reviewersIn } from "../../core/protocol/gate.ts";
import { BOT, USER } from "../../core/protocol/message/message.ts";
import { readName } from "../../core/protocol/names.ts";
import { isPerson } from "../../core/protocol/settings/abilities.ts";
import type { Task } from "../../core/protocol/task.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import type { Agenda } from "../../core/schedule/agenda.ts";
import type { Settings } from "../../store/settings.ts";
import type { Hold } from "../../turns/run-event.ts";
import { type Action, commandFor } from "./actions.ts";
import { holdingDenials, isGranted } from "./denials.ts";

/** Something that only the user can do, with the ways to do it. */
export interface Need {
  kind:
    | "question"
    | "proposal"
    | "approval"
    | "blocked"
    | "stranded"
    | "own-task"
    | "manual"
    | "stopped"
    | "unusable"
    | "denied"
    | "mail";
  /** A request, a task or an agent. */
  ref: string;
  /** The task that a request is about. */
  task?: string;
  text: string;
  detail?: string;
  /** What would grant a denied call. */
  rule?: string;
  actions: Action[];
  /** The same as command lines. */
  commands: string[];
}

type Found = Omit<Need, "commands">;

export const keyOf = ({ kind, ref }: Need): string => `${kind} ${ref}`;

/** The most pressing first. */
export function needsOf(state: State, agenda: Agenda, settings?: Settings, holds: Record<string, Hold> = {}): Need[] {
  const owed = [...agenda.plans, ...agenda.work];
  const offered = new Set(agenda.plans.flatMap((plan) => plan.offered));
  const manual = [...new Set(owed.map(({ agent }) => agent))].filter((name) => isPerson(memberOf(state.team, name)));
  const mail = unreadMail(state, USER);
  const found: Found[] = [
    ...[...state.requests.values()].map(({ id, from, task, subject, body, proposal }): Found => {
      const what = from === USER ? `${id} waits for your approval` : `${from} ${proposal ? "proposes" : "asks"}`;
      const text = `${what}${task ? ` (${task})` : ""}: ${subject}`;
      const actions: Action[] = proposal ? decide(id) : [{ kind: "answer", ref: id }];
      return { kind: proposal ? "proposal" : "question", ref: id, task, text, detail: body, actions };
    }),
    ...agenda.open.flatMap((task) => taskNeed(state, agenda, task, offered) ?? []),
    ...manual.map(
      (ref): Found => ({
        kind: "manual",
        ref,
        text: `${ref} is due a turn, and is run by hand`,
        actions: [
          { kind: "brief", agent: ref },
          { kind: "end-turn", agent: ref },
        ],
      }),
    ),
    ...Object.entries(holds)
      .filter(([agent]) => !hasGone(state, agent))
      .map(([agent, hold]) => heldAgent(agent, hold)),
    ...deniedCalls(state, settings),
    ...(mail.length > 0
      ? [
          {
            kind: "mail",
            ref: USER,
            text: `${mail.length} unread for you, from ${[...new Set(mail.map(({ from }) => from))].join(", ")}`,
            actions: [{ kind: "read-mail" }],
          } satisfies Found,
        ]
      : []),
  ];
  return found.map((need) => ({ ...need, commands: need.actions.map(commandFor) }));
}

function taskNeed(state: State, { waits }: Agenda, task: Task, offered: Set<string>): Found | undefined {
  const { id: ref, assignee, status } = task;
  const need = (kind: Need["kind"], text: string, actions: Action[], detail?: string): Found => {
    return { kind, ref, text: `${ref} ${JSON.stringify(oneLine(task.title, 60))} ${text}`, detail, actions };
  };
  const reassign: Action = { kind: "reassign", task: ref };
  const cancel: Action = { kind: "cancel", task: ref };
  const work = workOf(state, ref);
  if (isJudgedBy(nextGate(state, task), "user"))
    return need(
      "approval",
      "waits for your approval",
      [{ kind: "show-diff", task: ref }, ...decide(ref, work.report?.id)],
      work.summary,
    );
  if (status === "blocked") {
    const gate = work.report && blockingGate(work.blockReason);
    const retry: Action = { kind: "retry", task: ref };
    const waive: Action[] = gate ? [{ kind: "waive", task: ref, gate }] : [];
    // If the gate is unavailable, a retry would only hit it again, so offer the waiver first.
    const ways = work.blockReason?.kind === "gate-unavailable" ? [...waive, retry] : [retry, ...waive];
    const actions = [...wake(state, reviewerOf(parseGate(gate ?? ""))), ...ways, cancel];
    return need("blocked", `is blocked: ${task.blocked ?? "no reason was given"}`, actions, work.feedback?.evidence);
  }
  const wait = waits.of(task);
  if (wait?.kind === "dead-end" && wait.status === "cancelled" && task.depends_on?.includes(wait.on)) {
    const rest = task.depends_on.filter((id) => id !== wait.on);
    return need("stranded", describeWait(wait), [{ kind: "set-dependencies", task: ref, dependencies: rest }, cancel]);
  }
  if (!waits.isReady(task) || assignee === BOT) return undefined;
  if (assignee === USER) return need("own-task", "is yours to do", [{ kind: "mark-done", task: ref }]);
  if (assignee && !isActive(state.team, assignee)) {
    const benched = memberOf(state.team, assignee)?.status === "benched";
    return need("stranded", `belongs to ${assignee}, who is ${benched ? "benched" : "not on the team"}`, [
      ...wake(state, assignee),
      reassign,
    ]);
  }
  const team = staffOf(state.team);
  if (
    assignee ||
    offered.has(ref) ||
    !team.every((name) => work.passedOver?.includes(name) || reviewersIn(task.gates).includes(name))
  )
    return undefined;
  return team.length > 0
    ? need("stranded", "was claimed by nobody", [reassign])
    : need("stranded", "has no team to do it", [{ kind: "add-agent" }]);
}

/** Brings back a benched agent, or the one that a temp copies. */
function wake({ team }: State, name = ""): Action[] {
  const member = memberOf(team, name);
  return member?.status === "benched" ? [{ kind: "wake", agent: readName(member.folder) }] : [];
}

function hasGone(state: State, agent: string): boolean {
  const task = taskOfTemp(state.team, agent);
  return task !== undefined && !isOpen(state, task);
}

function heldAgent(ref: string, hold: Hold): Found {
  const goOn: Action = { kind: "resume", agent: ref };
  return hold.kind === "stopped"
    ? { kind: "stopped", ref, text: `${ref} was stopped`, actions: [{ kind: "take-turn", agent: ref }, goOn] }
    : { kind: "unusable", ref, text: `${ref} cannot take a turn: ${hold.detail}`, actions: [goOn] };
}

function deniedCalls(state: State, settings?: Settings): Found[] {
  return [...state.agents.keys()].flatMap((ref) => {
    if (!isActive(state.team, ref)) return [];
    const rules = new Map(holdingDenials(state, ref).map(({ rule, call }) => [rule, call]));
    return [...rules]
      .filter(([rule]) => !(settings && isGranted(settings, ref, rule)))
      .map(
        ([rule, call]): Found => ({
          kind: "denied",
          ref,
          text: `${ref} was denied: ${call}`,
          rule,
          actions: [{ kind: "allow", rule }],
        }),
      );
  });
}

export const allowLine = (rule: string): string => commandFor({ kind: "allow", rule });

const decide = (ref: string, report?: string): Action[] => [
  { kind: "approve", ref, report },
  { kind: "reject", ref, report },
];
