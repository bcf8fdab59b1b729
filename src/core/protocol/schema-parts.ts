// Small schemas that the journal's are made of. Only files named `*schema*` import them, and those are imported for
// their types alone, except by `rounds verify`. So no other command pays for building them.

import * as z from "zod/mini";

export const text = z.string();
export const texts = z.array(text);
export const number = z.number();
export const boolean = z.boolean();
export const mapping = z.record(text, z.unknown());

/** A field that is either `true` or left out. */
export const flag = z.optional(z.literal(true));

export const optional = z.optional;

/** One member of a union that is told apart by `kind`. */
export const variant = <K extends string, S extends z.core.$ZodShape = Record<never, never>>(kind: K, fields?: S) =>
  z.object({ kind: z.literal(kind), ...(fields as S) });
