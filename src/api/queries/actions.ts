import { shellWords } from "../../core/protocol/text/shell-words.ts";

/** One thing that the user can do about a need. The terminal shows it as a command, and the page as a button. */
export type Action =
  | { kind: "answer"; ref: string }
  /** `report` is the report that the verdict is on, if `ref` is a task. */
  | { kind: "approve" | "reject"; ref: string; report?: string }
  | { kind: "retry" | "cancel" | "reassign" | "mark-done" | "show-diff"; task: string }
  | { kind: "waive"; task: string; gate: string }
  | { kind: "set-dependencies"; task: string; dependencies: string[] }
  | { kind: "wake" | "brief" | "end-turn" | "take-turn" | "resume"; agent: string }
  | { kind: "allow"; rule: string }
  | { kind: "add-agent" | "read-mail" };

export function commandFor(action: Action): string {
  switch (action.kind) {
    case "answer":
      return `rounds answer ${action.ref} "your answer"`;
    case "approve":
      return `rounds approve ${action.ref}`;
    case "reject":
      return `rounds reject ${action.ref} "why"`;
    case "retry":
      return `rounds answer ${action.task} "what to do differently"`;
    case "cancel":
      return `rounds cancel ${action.task}`;
    case "reassign":
      return `rounds task update ${action.task} --assignee NAME`;
    case "mark-done":
      return `rounds task update ${action.task} --status done`;
    case "show-diff":
      return `rounds task show ${action.task} --diff`;
    case "waive":
      return `rounds task update ${action.task} --waive ${shellWords([action.gate])}`;
    case "set-dependencies":
      return `rounds task update ${action.task} --depends-on ${action.dependencies.join(",") || '""'}`;
    case "wake":
      return `rounds agent wake ${action.agent}`;
    case "brief":
      return `rounds brief --as ${action.agent}`;
    case "end-turn":
      return `rounds end-turn --as ${action.agent}`;
    case "take-turn":
      return `rounds turn ${action.agent}`;
    case "resume":
      return `rounds tell ${action.agent} "go on"`;
    case "allow":
      return `rounds allow ${shellWords([action.rule])}`;
    case "add-agent":
      return "rounds agent add NAME";
    case "read-mail":
      return "rounds inbox";
  }
}

/** The report that a need asks for a verdict on. */
export const reportIn = ({ actions }: { actions: Action[] }): string | undefined =>
  actions.flatMap((action) => (action.kind === "approve" && action.report) || [])[0];
