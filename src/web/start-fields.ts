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

/** Parses the Run dialog's fields. The start screen and the start share this, so they cannot disagree. */
export function readStartInput(fields: unknown): StartInput {
  const { goal, to, team, place, ...request } = parsed(FIELDS, fields);
  return { goal, to, team, request: { ...request, isolate: place && place === "branch" } };
}
