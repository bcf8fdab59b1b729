import type * as z from "zod/mini";
import { Failure } from "../core/protocol/failure.ts";

export function parsed<T>(schema: z.ZodMiniType<T>, given: unknown): T {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  const names = result.error.issues.map(({ path }) => path.join(".") || "the request").join(", ");
  throw new Failure(`Nothing was changed. This is missing or not valid: ${names}.`);
}
