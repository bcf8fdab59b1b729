import { checkGate, checksIn, GATE_FORMS, parseGates, readGate } from "../gate.ts";
import { cite } from "../text/plain-text.ts";
import { didYouMean, wayOut } from "../text/suggest.ts";
import { vocabulary } from "../text/words.ts";
import { readUse } from "../values.ts";
import { type Config, configSchema } from "./config.ts";
import { type Refuse, readSettings } from "./read-settings.ts";
import { PROVIDERS } from "./role.ts";
import { readGrant, type SandboxGrant } from "./sandbox.ts";

/** Checks are named in lower case, as gates name them. Throws a `Failure` that names the line. */
export function readConfig(text: string): Config {
  const read = readSettings(text, configSchema, "bot/config.yaml", {
    finish(config, refuse) {
      const checks = renamed(config.checks ?? {}, "checks", refuse, (name) => name.toLowerCase());
      // An empty command would pass, and the work would count as verified.
      for (const [name, command] of Object.entries(config.checks ?? {}))
        if (!command.trim()) refuse(["checks", name], `checks.${name} has no value. Give it one, or remove the line.`);
      const providers = renamed(config.providers, "providers", refuse, (name) => {
        const provider = vocabulary(PROVIDERS)(name);
        return (
          provider ?? refuse(["providers", name], `provider ${cite(name)} is not known.${wayOut(name, PROVIDERS)}`)
        );
      });
      const gatesIn = (key: "gates" | "goal_gates"): string[] | undefined =>
        config[key]?.map((gate, index) => knownGate(gate, Object.keys(checks), (fault) => refuse([key, index], fault)));
      return {
        ...config,
        checks: config.checks && checks,
        gates: gatesIn("gates"),
        goal_gates: gatesIn("goal_gates") ?? [],
        providers,
        sandbox: readSandbox(config.sandbox, Object.keys(checks), refuse),
        uses: config.uses.map(readUse),
      };
    },
  });
  const { checks = {}, gates = Object.keys(checks).map((check) => checkGate(check).name) } = read;
  return { ...read, checks, gates, unset: { checks: !read.checks, gates: !read.gates } };
}

function readSandbox(sandbox: Config["sandbox"], checks: string[], refuse: Refuse): Config["sandbox"] {
  if (typeof sandbox !== "object") return sandbox;
  const list = (key: SandboxGrant["key"]): string[] =>
    sandbox[key].map((value, index) => {
      const read = readGrant({ key, value }, checks);
      return "fault" in read ? refuse(["sandbox", key, index], `sandbox.${key}: ${read.fault}`) : read.value;
    });
  return { domains: list("domains"), write: list("write"), env: list("env"), outside: list("outside") };
}

function renamed<T>(
  map: Record<string, T>,
  key: string,
  refuse: Refuse,
  rename: (name: string) => string,
): Record<string, T> {
  const found = new Map<string, T>();
  for (const [name, value] of Object.entries(map)) {
    if (found.has(rename(name))) refuse([key, name], `${key}.${rename(name)} is set twice. Keep one.`);
    found.set(rename(name), value);
  }
  return Object.fromEntries(found);
}

function knownGate(text: string, checks: string[], refuse: (fault: string) => never): string {
  const gate = readGate(text);
  if (gate === undefined) {
    const hint = checks.includes(text.toLowerCase())
      ? `Did you mean "check:${text.toLowerCase()}"?`
      : `Write ${GATE_FORMS}.`;
    return refuse(`${cite(text)} is not a gate. ${hint}`);
  }
  const [check] = checksIn(parseGates([gate]));
  if (check === undefined || checks.includes(check)) return gate;
  return refuse(
    `gate ${cite(gate)} names a check that is not configured.${didYouMean(check, checks) || ' Add it under "checks".'}`,
  );
}
