import { go, linkHere } from "../route.ts";
import { act } from "../server.ts";

export type Answers = [question: string, yes: boolean][];
export type Fields = Record<string, string>;

/** A start that has stopped at a question. Its fields are sent again as they were, whatever the form has become. */
export interface Asked {
  question: string;
  task?: string;
  fields: Fields;
  earlier: Answers;
}

interface Terms {
  place?: string;
  budget?: string;
  parallel?: number;
}

let handedOver: Asked | undefined;

/** The question that `goOn` has left for the Run dialog, if any. */
export function takeQuestion(): Asked | undefined {
  const asked = handedOver;
  handedOver = undefined;
  return asked;
}

/** Starts or joins a run for a goal that is on the board. Returns what to tell the user: `going`, if all went well. */
export async function goOn(goal: string, terms: Terms, going: string): Promise<string> {
  const given = Object.entries(terms).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  const fields: Fields = { goal, ...Object.fromEntries(given) };
  const started = await act("start", { fields, answers: [] });
  if (started.kind === "ended") return started.said;
  if (started.kind !== "question") return going;
  handedOver = { ...started, fields, earlier: [] };
  go(linkHere({ dialog: "run", resume: goal }));
  return "The run has a question first.";
}
