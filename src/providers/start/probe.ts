import { Failure } from "../../core/protocol/failure.ts";
import { isModel } from "../../core/protocol/settings/abilities.ts";
import type { ProviderSettings } from "../../core/protocol/settings/config.ts";
import type { ProviderName, Role } from "../../core/protocol/settings/role.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { runProcess } from "../../system/process/run-process.ts";
import { describeUnavailable, sandboxSupport } from "../../system/sandbox/support.ts";
import { agentEnvironment } from "../../system/secrets/environment.ts";
import { redact, redactor } from "../../system/secrets/redact.ts";
import type { Launch, Probe } from "../launch.ts";
import type { Cli } from "../provider.ts";
import { providerOf } from "../registry.ts";
import { type Extras, extrasOf } from "./extras.ts";
import { type Invocation, invocationOf } from "./invocation.ts";

const PROBE_TIMEOUT_MS = 30_000;

/**
 * Whether a provider is installed and logged in, and who pays. It makes no model request.
 * `role` may bring its own key. `known` keeps the answers, so that agents who are set up alike share one.
 */
export async function probe(
  provider: ProviderName,
  settings: ProviderSettings,
  role?: Role,
  known: Map<string, Promise<Probe>> = new Map(),
): Promise<Probe> {
  if (!isModel({ provider })) return { kind: "ready", payer: "none" };
  const { cli, probe: probeRole } = providerOf(provider);
  try {
    const extras = extrasOf(provider, settings, role);
    if (!cli) return probeRole?.(role, { ...process.env, ...extras.env }) ?? { kind: "ready", payer: "unknown" };
    const key = JSON.stringify([provider, extras.path, extras.env]);
    const answer = known.get(key) ?? askCli(provider, cli, extras);
    known.set(key, answer);
    return await answer;
  } catch (error) {
    return { kind: "unusable", detail: faultOf(error) };
  }
}

/** Why the provider cannot run this launch, with the fix. */
export function refusal(launch: Launch): string | undefined {
  try {
    headless(launch);
    return undefined;
  } catch (error) {
    return faultOf(error);
  }
}

/** The exact command line, with what it adds to the environment and with secrets masked. It writes nothing, and throws a refusal. */
export function describeLaunch(launch: Launch): string {
  const { file, args, env, references } = headless(launch);
  const mask = redactor();
  const assignments = Object.entries(env).map(([name, value]) =>
    // Always show a reference as `${NAME}`, however short or plain its value.
    references[name] ? `${name}="${references[name]}"` : `${name}=${shellWords([mask(value)])}`,
  );
  return `cd ${shellWords([launch.cwd])} && ${[...assignments, shellWords([file, ...args].map(mask))].join(" ")}`;
}

function headless(launch: Launch): Invocation {
  const invocation = invocationOf(launch, "headless");
  // Check now: the CLI reports a broken sandbox only when a turn starts, perhaps after earlier stages were paid for.
  const support = invocation.sandbox && sandboxSupport(invocation.env.PATH);
  if (support?.kind === "unavailable")
    throw new Failure(`${describeUnavailable(support)} Or remove \`permissions: sandbox\` from its role.md.`);
  return invocation;
}

/** The text of a `Failure`, or of the system's refusal to read or write a file. Anything else is a bug. */
export function faultOf(error: unknown): string {
  if (error instanceof Failure || (error instanceof Error && "syscall" in error)) return error.message;
  throw error;
}

export function notStarted(provider: ProviderName, file: string, error: NodeJS.ErrnoException): string {
  const { cli } = providerOf(provider);
  const fault = error.code === "ENOENT" ? "was not found" : `cannot be started (${error.code})`;
  const wayOut = `Install ${cli?.title} with \`npm install -g ${cli?.package}\`, or set providers.${provider}.path in bot/config.yaml.`;
  return cli ? `\`${file}\` ${fault}. ${wayOut}` : `\`${file}\` ${fault}.`;
}

async function askCli(provider: ProviderName, cli: Cli, extras: Extras): Promise<Probe> {
  const file = extras.path ?? provider;
  const env = { ...agentEnvironment(), ...extras.env };
  const ask = async (args: string[]) => {
    let output = "";
    const onOutput = (text: string) => {
      output += text;
    };
    const ending = await runProcess({ file, args, env, cwd: process.cwd(), timeoutMs: PROBE_TIMEOUT_MS, onOutput });
    return { ending, output, ok: ending.kind === "exit" && ending.code === 0 };
  };
  const [{ ending, output, ok }, payer] = await Promise.all([ask(["--version"]), cli.payer(ask, env)]);
  if (ending.kind === "not-started") return { kind: "unusable", detail: notStarted(provider, file, ending.error) };
  if (!ok) {
    const detail = `\`${file} --version\` failed (${oneLine(redact(output), 160) || ending.kind}). Install it again with \`npm install -g ${cli.package}\`.`;
    return { kind: "unusable", detail };
  }
  if (!payer) return { kind: "unusable", detail: `${cli.title} is not logged in. ${cli.logIn}` };
  return { kind: "ready", version: /\d+\.\d+\.\d+/.exec(output)?.[0], tested: cli.tested, payer, note: cli.note?.() };
}
