import { isSpent } from "../board/rules/checkpoint.ts";
import { workOf } from "../board/state.ts";
import { memberOf, taskOfTemp } from "../board/team.ts";
import type { CutOff } from "../board/turn.ts";
import { type Waits, waitsIn } from "../board/waits.ts";
import type { Task } from "../protocol/task.ts";
import { oneLine } from "../protocol/text/plain-text.ts";
import { boardSections, teamSection } from "./board-section.ts";
import { dutySection } from "./duty-section.ts";
import { consultationSections, findingsSection, rulingsSection } from "./goal-sections.ts";
import { mailSection } from "./mail-section.ts";
import type { Material } from "./material.ts";
import { memorySection } from "./memory-section.ts";
import { handoffSection, questionsSection, unfinishedSection } from "./open-threads.ts";
import { clipped, quote, section, shortList } from "./quote.ts";
import { recruitingSection } from "./recruiting-section.ts";
import { taskSections } from "./task-section.ts";
import { workflowSections } from "./workflow-section.ts";

export interface Briefing {
  text: string;
  /** The mail that counts as read once the turn has ended properly. */
  shown: string[];
}

/** The text that a turn starts from. */
export function briefing(material: Material): Briefing {
  const { state, turn, checkpoint, knowhow, folder } = material;
  const { agent } = turn;
  const member = memberOf(state.team, agent);
  const home = `${material.workspace}/agents/${member?.folder ?? agent}`;
  const task = state.tasks.get(turn.task ?? "");
  const waits = waitsIn(state);
  const mail = mailSection(material, agent);
  const cutOff = state.cutOff.get(turn.task ?? agent);

  const parts = [
    heading(turn),
    section(
      "Your checkpoint",
      checkpoint && !isSpent(state, agent, checkpoint) && clipped(checkpoint, 3000, `${home}/checkpoint.md`),
    ),
    [
      `You are ${agent}${member?.description ? `: ${oneLine(member.description, 200)}` : "."}`,
      material.via === "commands" && `Your role is in ${home}/role.md. Lines that start with > were written by others.`,
      folder && `Work in ${folder}.`,
    ]
      .filter(Boolean)
      .join("\n"),
    ...(task ? aboutTask(material, task, waits, mail.text) : []),
    cutOff && cutOffSection(cutOff, task && workOf(state, task.id).handoff ? "The last turn on it" : "Your last turn"),
    mail.text,
    questionsSection(material),
    ...consultationSections(material),
    // A temp is not shown the board or the team, as it may be meant to work without that knowledge.
    ...(taskOfTemp(state.team, agent) ? [] : [...boardSections(material, waits), teamSection(material)]),
    memorySection(material),
    recruitingSection(material),
    section(
      `Your notes in ${home}/knowhow`,
      shortList(knowhow, 10, (name) => oneLine(name, 80), "list that folder"),
    ),
    dutySection(material, waits),
  ];
  return { text: `${parts.filter(Boolean).join("\n\n")}\n`, shown: mail.shown };
}

function aboutTask(material: Material, task: Task, waits: Waits, mail: string): string[] {
  const own = taskSections(material, task, waits);
  return [
    ...own,
    rulingsSection(material, task, [...own, mail].join("\n")),
    ...workflowSections(material, task),
    // A temp is not shown earlier findings, so that its judgement is independent.
    taskOfTemp(material.state.team, material.turn.agent) ? "" : findingsSection(material, task, task.id),
    handoffSection(material, task),
    unfinishedSection(material, task),
  ];
}

const heading = ({ round, kind, agent, task }: Material["turn"]): string =>
  `# Round ${round}, ${kind === "plan" ? "plan" : "execute"}: ${agent}${task ? `, ${task}` : ""}`;

/** After a handoff, the interrupted turn may have been the previous assignee's. */
function cutOffSection({ why, sent, files }: CutOff, whose: string): string {
  return section(
    `${whose} was cut off`,
    `${oneLine(why, 300)}.`,
    files.length > 0 && `It had changed:\n${shortList(files, 20, (file) => oneLine(file), "git status")}`,
    sent.length > 0 && `It had sent these, which count. Do not send them again:\n${quote(sent.join("\n"))}`,
  );
}
