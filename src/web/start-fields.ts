import * as z from "zod/mini";
import type { StartInput } from "../api/dashboard/start-run.ts";
import { parsed } from "./parsed.ts";

const text = z.optional(z.string());
const count = z.optional(z.pipe(z.coerce.number(), z.int().check(z.positive())));

const FIELDS = z.object({
  goal: text,
  to: text,
  budget: z.optional(z.coerce.number().check(z.positive())),
  parallel: count,
  rounds: count,
  place: z.optional(z.enum(["in-place", "branch"])),
  team: z.optional(z.enum(["default", "recruiter"])),
  changes: z.optional(z.enum(["take", "leave"])),
});

/** The Run dialog's fields. The start screen and the start read them alike, so the one says what the other does. */
export function readStartInput(fields: unknown): StartInput {
  const { goal, to, team, place, ...request } = parsed(FIELDS, fields);
  return { goal, to, team, request: { ...request, isolate: place && place === "branch" } };
}
