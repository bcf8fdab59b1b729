import { go, linkHere } from "../route.ts";
import { act } from "../server.ts";

/** Has a run take up a goal that is on the board, and gives what to say. The Run dialog asks what is left to ask. */
export async function goOn(id: string, place: "in-place" | "branch" | undefined, going: string): Promise<string> {
  const started = await act("start", { fields: { goal: id, ...(place && { place }) }, answers: [] });
  if (started.kind === "ended") return started.said;
  if (started.kind !== "question") return going;
  go(linkHere({ dialog: "run", resume: id }));
  return "The run has a question first. Press Start to see it.";
}
