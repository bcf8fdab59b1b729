import { InvalidArgumentError } from "commander";
import { EXIT, Failure } from "../core/protocol/failure.ts";
import { readNumber } from "../core/protocol/settings/settings-scalars.ts";
import { cite } from "../core/protocol/text/plain-text.ts";
import { readUserText } from "../system/files/user-text.ts";

export const JSON_FLAG = ["--json", "print JSON"] as const;
export const AS_FLAG = [
  "--as <name>",
  "speak as this agent (default: the turn's agent, or this folder's, or the user)",
] as const;
export const AGENT_ARGUMENT = ["[agent]", "the same as --as"] as const;
export const TRUST_FLAG = ["-y, --yes", "confirm the commands of a workspace that came from elsewhere"] as const;
export const SET_FLAG = ["--set <key=value>", "any other field; repeat it for more", collect] as const;

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function count(text: string): number {
  const number = readNumber(text.trim());
  if (number === undefined || !Number.isInteger(number) || number < 1)
    throw new InvalidArgumentError("Give a whole number from 1 up.");
  return number;
}

export function dollars(text: string): number {
  const number = readNumber(text.trim());
  if (number === undefined || number <= 0) throw new InvalidArgumentError("Give an amount above 0, such as 5 or 2.50.");
  return number;
}

/** `-` stands for standard input. */
export const textOrInput = (text?: string): string | undefined => (text === "-" ? readUserText("-") : text);

/** The fields of `--set`. A key that is given twice makes a list. */
export function fieldsSet(pairs: string[] = [], label = "--set"): Record<string, unknown> {
  const fields = new Map<string, string | string[]>();
  for (const pair of pairs) {
    const [, key, value = ""] = /^\s*([^=\s][^=]*?)\s*=(.*)$/s.exec(pair) ?? [];
    if (!key) throw new Failure(`${label} ${cite(pair)} is not of the form KEY=VALUE.`, EXIT.usage);
    if (/^from$/i.test(key)) throw new Failure("--set cannot name the sender. Use --as NAME.", EXIT.usage);
    const earlier = fields.get(key);
    fields.set(key, earlier === undefined ? value : [earlier, value].flat());
  }
  return Object.fromEntries(fields);
}

/** Without the options that were not given, so that they do not hide those of `--set`. */
export const given = (fields: Record<string, unknown>): Record<string, unknown> =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
