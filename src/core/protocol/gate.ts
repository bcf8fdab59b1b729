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

export const APPROVAL: GateOf<"approval"> = { kind: "approval", name: "approval" };

const PARSERS: { [K in Gate["kind"]]: (argument: string) => GateOf<K> | undefined } = {
  check: (check) => (check ? checkGate(check) : undefined),
  review: (reviewer) => (reviewer ? reviewGate(reviewer) : undefined),
  approval: (argument) => (argument ? undefined : APPROVAL),
};

/** Parses a gate's canonical name. `readGate` turns what people type into that. */
export function parseGate(name: string): Gate | undefined {
  const [kind = "", ...rest] = name.split(":");
  return Object.hasOwn(PARSERS, kind) ? PARSERS[kind as Gate["kind"]](rest.join(":")) : undefined;
}

export const parseGates = (names: readonly string[] = []): Gate[] => names.flatMap((name) => parseGate(name) ?? []);

export const checksIn = (gates: Gate[]): string[] => gates.flatMap((gate) => (gate.kind === "check" ? gate.check : []));

export const reviewerOf = (gate?: Gate): string | undefined => (gate?.kind === "review" ? gate.reviewer : undefined);

/** The reviewers among gates that are stored by name. */
export const reviewersIn = (names?: readonly string[]): string[] =>
  parseGates(names).flatMap((gate) => reviewerOf(gate) ?? []);

/** Who gives a gate's verdict. */
export function judgeOf(gate: Gate): "bot" | "agent" | "user" {
  switch (gate.kind) {
    case "check":
      return "bot";
    case "review":
      return "agent";
    case "approval":
      return "user";
  }
}
