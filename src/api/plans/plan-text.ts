import { paragraphs } from "./plan.ts";

const SCOPE = /^This is the plan in (.+)\. Its subtasks are the items to do, and no others\.$\n*/m;

/** The text of a plan's goal: what the user typed, a sentence that tells agents its scope, and the file's prose. */
export function planText({ title, words, place, context }: Record<"title" | "words" | "place" | "context", string>) {
  const [first = "", ...rest] = context.split("\n");
  return paragraphs(
    words,
    `This is the plan in ${place}. Its subtasks are the items to do, and no others.`,
    first.trim() === `# ${title}` ? rest.join("\n") : context,
  );
}

/** Splits a goal's text into the user's own words and, if it was made from a plan, the plan's file. */
export const readPlanText = (text: string): { asked: string; plan?: string } => ({
  asked: text.replace(SCOPE, "").trimEnd(),
  plan: SCOPE.exec(text)?.[1],
});
