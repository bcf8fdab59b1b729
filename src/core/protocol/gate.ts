import { isName, readName } from "./names.ts";

/** What a reported task must pass. `name` is how users write it: `check:test`, `review:bob` or `approval`. */
export type Gate = { name: string } & (
  | { kind: "check"; check: string }
  | { kind: "review"; reviewer: string }
  | { kind: "approval" }
);

export type GateOf<K extends Gate["kind"]> = Extract<Gate, { kind: K }>;

export const checkGate = (check: string): GateOf<"check"> => ({ kind: "check", name: `check:${check}`, check });

export const reviewGate = (reviewer: string): GateOf<"review"> => ({
  kind: "review",
  name: `review:${reviewer}`,
  reviewer,
});

const APPROVAL: GateOf<"approval"> = { kind: "approval", name: "approval" };

const KINDS: { [K in Gate["kind"]]: { form: string; parse(argument: string): GateOf<K> | undefined } } = {
  check: { form: "check:<name>", parse: (check) => (check ? checkGate(check) : undefined) },
  review: {
    form: "review:<agent>",
    parse: (name) => (isName(readName(name)) ? reviewGate(readName(name)) : undefined),
  },
  approval: { form: "approval", parse: (argument) => (argument ? undefined : APPROVAL) },
};

const FORMS = Object.values(KINDS).map(({ form }) => form);
export const GATE_FORMS = `${FORMS.slice(0, -1).join(", ")} or ${FORMS.at(-1)}`;

/** The canonical name of a gate as people type it, such as `Review: @Bob`. */
export const readGate = (text: string): string | undefined =>
  parseGate(
    text
      .trim()
      .toLowerCase()
      .replace(/^approve$/, "approval")
      .replace(/[\s:]+/, ":"),
  )?.name;

/** Parses a gate's canonical name. */
export function parseGate(name: string): Gate | undefined {
  const [kind = "", ...rest] = name.split(":");
  return Object.hasOwn(KINDS, kind) ? KINDS[kind as Gate["kind"]].parse(rest.join(":")) : undefined;
}

export const parseGates = (names: readonly string[] = []): Gate[] => names.flatMap((name) => parseGate(name) ?? []);

export const checksIn = (gates: Gate[]): string[] =>
  gates.flatMap((gate) => (isJudgedBy(gate, "bot") ? gate.check : []));

export const reviewerOf = (gate?: Gate): string | undefined => (isJudgedBy(gate, "agent") ? gate.reviewer : undefined);

/** The reviewers among gates that are stored by name. */
export const reviewersIn = (names?: readonly string[]): string[] =>
  parseGates(names).flatMap((gate) => reviewerOf(gate) ?? []);

const JUDGES = { check: "bot", review: "agent", approval: "user" } as const satisfies Record<Gate["kind"], Judge>;

type Judge = "bot" | "agent" | "user";
type KindJudgedBy<J> = { [K in Gate["kind"]]: (typeof JUDGES)[K] extends J ? K : never }[Gate["kind"]];

/** Whose verdict a gate waits for. It narrows the type, so a new kind must be handled wherever its judge acts. */
export const isJudgedBy = <J extends Judge>(gate: Gate | undefined, judge: J): gate is GateOf<KindJudgedBy<J>> =>
  !!gate && JUDGES[gate.kind] === judge;
