import { consultedOn } from "../board/consulted.ts";
import { workOf } from "../board/state.ts";
import { RECRUITER, reportsOf } from "../board/team.ts";
import type { Waits } from "../board/waits.ts";
import { reviewersIn } from "../protocol/gate.ts";
import type { Material } from "./material.ts";
import { section } from "./quote.ts";
import { reviewDuty } from "./review-section.ts";
import { returnable } from "./workflow-section.ts";

/** What the agent is to do with this turn. */
export function dutySection(material: Material, waits: Waits): string {
  return section(
    "Now",
    material.unowed && "No turn of yours is due.",
    duty(material, waits),
    material.via !== "tools" && commands(material),
  );
}

function duty(material: Material, waits: Waits): string {
  const { state, turn } = material;
  const { agent, kind, task = "" } = turn;
  const leads = reportsOf(state.team, agent).length > 0;
  if (kind === "review") return reviewDuty(material);
  if (kind === "plan") {
    if (agent === RECRUITER) {
      const [goal] = turn.offered;
      return `This turn is read-only. ${goal ? `Look at the project, and end the turn with your proposal for ${goal}.` : "Answer your mail, with a proposal if it asks for agents, and end the turn."}`;
    }
    if (consultedOn(state, agent).some(({ status }) => status === "blocked"))
      return "This turn is read-only. Find out why the task that is raised to you is blocked, and act on it in one of the ways above. Answer any other mail, then end the turn.";
    const claim = turn.offered.length > 0 ? " Claim (`task-claim`) what fits your role, and leave the rest." : "";
    return `This turn is read-only. Answer your mail, and turn any work that it asks for into tasks (\`task-create\`), each with an assignee, yourself included.${claim} Tasks get their own turns next. Then end the turn.`;
  }
  if (!task) return "No task of yours is ready. Answer your mail, then end the turn.";
  if (waits.subtasks(task).length > 0) {
    if (!leads && workOf(state, task).feedback)
      return `${task} came back for the reason above. Fix what is still wrong in this turn, and add subtasks only if it is too much for one. Then try the whole, and end the turn with a \`task-done\` for ${task}.`;
    return `The subtasks of ${task} have come back. Try the whole against what was asked. Add subtasks only for a part of that which is missing or failed. If nothing is, end the turn with a \`task-done\` for ${task} that says briefly what was delivered and what was not.`;
  }
  const stage = state.tasks.get(task);
  if (stage?.workflow) {
    const back = returnable(state, stage) && " An earlier stage is wrong: `task-update` with `back_to`.";
    return `Do ${task} yourself, and only this stage. End the turn in one of these ways. Done: \`task-done\`. Done with concerns: add \`concerns\`. Needs context: a \`request\` to the user, or a \`message\` to whoever knows. Blocked: \`task-update\` with \`status\` blocked and the reason.${back}`;
  }
  if (leads) {
    const gates =
      state.team.gates.length > 0 ? ` Each that changes files must pass ${state.team.gates.join(", ")}.` : "";
    const reviewers = reviewersIn([...(state.team.goalGates ?? []), ...(state.tasks.get(task)?.gates ?? [])]);
    const apart =
      reviewers.length > 0 ? ` ${reviewers.join(", ")} will review the whole, and so must change no file for it.` : "";
    return `You lead: split ${task} into subtasks for your team (\`task-create\` with \`parent\` ${task}, an assignee and an acceptance), and end the turn.${gates}${apart} Order them with \`depends_on\`, and give risky ones \`gates\` such as review:<agent>. It comes back to you with their results. Do it yourself only if it is too small to split, and then report it with \`task-done\`.`;
  }
  return `Work on ${task}. When it is finished, end the turn with a \`task-done\` for it. If it is not, end the turn with a checkpoint, and it gets another.`;
}

function commands({ via, turn: { agent, kind, task } }: Material): string {
  const send = `rounds send --as ${agent}`;
  const own = {
    plan: [`${send} --type task-claim --ref ID --subject TEXT`],
    execute: [
      `${send} --type task-done --ref ${task ?? "ID"} --subject TEXT --body TEXT [--set concerns=TEXT] [--set result=JSON] [--set tests_changed=WHY] [--set already_failing=WHY]`,
    ],
    review: [
      `${send} --type task-review --ref ${task} --subject TEXT --body TEXT --set verdict=approve|changes [--set concerns=TEXT]`,
    ],
  };
  const lines = [
    ...own[kind],
    `${send} --type task-create --subject TITLE --body NOTES --set assignee=NAME [--set parent=ID] [--set acceptance=TEXT] [--set gates=review:NAME] [--set key=WORD] [--set depends_on=IDS_OR_KEYS]`,
    `${send} --type task-update --ref ID --subject TEXT --body NOTE [--set status=blocked] [--set assignee=NAME] [--set back_to=STAGE]`,
    `${send} --to NAME --subject TEXT --body TEXT [--set reply_to=FILE]`,
    `${send} --type request${task ? ` --ref ${task}` : ""} --subject "A question for the user"${agent === RECRUITER ? " [--ref ID --set proposal=JSON]" : ""}`,
    `rounds end-turn --as ${agent} --summary TEXT [--checkpoint TEXT]    # always, and last`,
  ];
  const speak = via === "either" ? "If you have no `end_turn` tool, speak" : "Speak";
  return `\n${speak} through these commands, and edit nothing in the workspace folder:\n${lines.map((line) => `    ${line}`).join("\n")}`;
}
