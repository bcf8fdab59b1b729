import { APPROVAL, gatesLeft, reviewerOf } from "../../core/board/gates.ts";
import { unreadMail } from "../../core/board/mail.ts";
import { isOpen, type State, workOf } from "../../core/board/state.ts";
import { findAgent, isActive, memberOf, staffOf, taskOfTemp } from "../../core/board/team.ts";
import { describeWait } from "../../core/board/waits.ts";
import { BOT, USER } from "../../core/protocol/message/message.ts";
import { readName } from "../../core/protocol/names.ts";
import type { Task } from "../../core/protocol/task.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import type { Agenda } from "../../core/schedule/agenda.ts";
import type { Hold } from "../../engine/holds.ts";
import { covers } from "../../providers/claude/rules.ts";
import type { Settings } from "../../store/settings.ts";

/** Something that only the user can do, with the commands that do it. */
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
  text: string;
  detail?: string;
  /** What would grant a denied call. */
  rule?: string;
  commands: string[];
}

export const keyOf = ({ kind, ref }: Need): string => `${kind} ${ref}`;

/** The most pressing first. */
export function needsOf(state: State, agenda: Agenda, settings?: Settings, holds: Record<string, Hold> = {}): Need[] {
  const owed = [...agenda.plans, ...agenda.work];
  const offered = new Set(agenda.plans.flatMap((plan) => plan.offered));
  const manual = [...new Set(owed.map(({ agent }) => agent))].filter(
    (name) => memberOf(state.team, name)?.provider === "manual",
  );
  const mail = unreadMail(state, USER);
  return [
    ...[...state.requests.values()].map(({ id, from, task, subject, body, proposal }): Need => {
      const what = from === USER ? `${id} waits for your approval` : `${from} ${proposal ? "proposes" : "asks"}`;
      const text = `${what}${task ? ` (${task})` : ""}: ${subject}`;
      const commands = proposal ? decide(id) : [`rounds answer ${id} "your answer"`];
      return { kind: proposal ? "proposal" : "question", ref: id, text, detail: body, commands };
    }),
    ...agenda.open.flatMap((task) => taskNeed(state, agenda, task, offered) ?? []),
    ...manual.map(
      (ref): Need => ({
        kind: "manual",
        ref,
        text: `${ref} is due a turn, and is run by hand`,
        commands: [`rounds brief --as ${ref}`, `rounds end-turn --as ${ref}`],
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
            commands: ["rounds inbox"],
          } satisfies Need,
        ]
      : []),
  ];
}

function taskNeed(state: State, { waits }: Agenda, task: Task, offered: Set<string>): Need | undefined {
  const { id: ref, assignee, status } = task;
  const need = (kind: Need["kind"], text: string, commands: string[], detail?: string): Need => {
    return { kind, ref, text: `${ref} ${JSON.stringify(oneLine(task.title, 60))} ${text}`, detail, commands };
  };
  const reassign = `rounds task update ${ref} --assignee NAME`;
  const work = workOf(state, ref);
  if (gatesLeft(state, task)[0] === APPROVAL)
    return need(
      "approval",
      "waits for your approval",
      [`rounds task show ${ref} --diff`, ...decide(ref)],
      work.summary,
    );
  if (status === "blocked") {
    const waive = work.report && /(check|review):[^\s,]+/.exec(task.blocked ?? "")?.[0];
    const commands = [
      ...wake(state, reviewerOf(waive || undefined)),
      `rounds answer ${ref} "what to do differently"`,
      ...(waive ? [`rounds task update ${ref} --waive ${shellWords([waive])}`] : []),
      `rounds cancel ${ref}`,
    ];
    return need("blocked", `is blocked: ${task.blocked ?? "no reason was given"}`, commands, work.feedback?.evidence);
  }
  const wait = waits.of(task);
  if (wait?.kind === "dead-end" && wait.status === "cancelled" && task.depends_on?.includes(wait.on)) {
    const rest = task.depends_on.filter((id) => id !== wait.on).join(",");
    return need("stranded", describeWait(wait), [
      `rounds task update ${ref} --depends-on ${rest || '""'}`,
      `rounds cancel ${ref}`,
    ]);
  }
  if (!waits.isReady(task) || assignee === BOT) return undefined;
  if (assignee === USER) return need("own-task", "is yours to do", [`rounds task update ${ref} --status done`]);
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
    !team.every((name) => work.passedOver?.includes(name) || task.gates?.includes(`review:${name}`))
  )
    return undefined;
  return team.length > 0
    ? need("stranded", "was claimed by nobody", [reassign])
    : need("stranded", "has no team to do it", ["rounds agent add NAME"]);
}

/** The command that brings back a benched agent, or the one that a temp copies. */
function wake({ team }: State, name = ""): string[] {
  const member = memberOf(team, name);
  return member?.status === "benched" ? [`rounds agent wake ${readName(member.folder)}`] : [];
}

function hasGone(state: State, agent: string): boolean {
  const task = taskOfTemp(state.team, agent);
  return task !== undefined && !isOpen(state, task);
}

function heldAgent(ref: string, hold: Hold): Need {
  const goOn = `rounds tell ${ref} "go on"`;
  return hold.kind === "stopped"
    ? { kind: "stopped", ref, text: `${ref} was stopped`, commands: [`rounds turn ${ref}`, goOn] }
    : { kind: "unusable", ref, text: `${ref} cannot take a turn: ${hold.detail}`, commands: [goOn] };
}

function deniedCalls(state: State, settings?: Settings): Need[] {
  return [...state.agents].flatMap(([ref, { denied }]) => {
    if (!isActive(state.team, ref)) return [];
    const allowed = [settings?.config, findAgent(settings?.agents ?? [], ref)].flatMap((it) => it?.allow ?? []);
    const rules = new Map(denied.flatMap(({ rule, call }) => (rule ? [[rule, call] as const] : [])));
    return [...rules]
      .filter(([rule]) => !allowed.some((wide) => covers(wide, rule)))
      .map(
        ([rule, call]): Need => ({
          kind: "denied",
          ref,
          text: `${ref} was denied: ${call}`,
          rule,
          commands: [allowLine(rule)],
        }),
      );
  });
}

export const allowLine = (rule: string): string => `rounds allow ${shellWords([rule])}`;

const decide = (ref: string): string[] => [`rounds approve ${ref}`, `rounds reject ${ref} "why"`];
