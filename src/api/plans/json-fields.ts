import * as z from "zod/mini";
import { Failure } from "../../core/protocol/failure.ts";

/** Models write these files, so a field that should be text is often a number, a list or null. */
export const text = z.pipe(z.optional(z.unknown()), z.transform(asText));

export const id = z.pipe(
  z.union([z.string(), z.number()]),
  z.transform((value) => String(value).trim()),
);

export const title = z.string().check(z.trim(), z.minLength(1));

export const listOf = <T extends z.core.SomeType>(item: T) =>
  z.pipe(
    z.nullish(z.array(item)),
    z.transform((items) => items ?? []),
  );

function asText(value: unknown): string {
  if (Array.isArray(value)) return value.map((item) => `- ${asText(item)}`).join("\n");
  return typeof value === "object" && value ? JSON.stringify(value) : String(value ?? "").trim();
}

/** `what` names the list in the file, as in `userStories`. */
export function parseItems<T>(schema: z.ZodMiniType<T>, items: unknown, place: string, what: string): T[] {
  const { data, error } = z.array(schema).safeParse(items);
  if (data) return data;
  const path = error?.issues[0]?.path.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`));
  throw new Failure(
    `${place}: ${what}${path?.join("")} is missing or of the wrong type. Correct it, or run the file as one goal with --no-plan.`,
  );
}
