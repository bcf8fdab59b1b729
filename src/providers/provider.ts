import type { Denial, Outcome, Spend } from "../core/protocol/outcome.ts";
import type { Role } from "../core/protocol/settings/role.ts";
import type { SubscriptionReport } from "../core/protocol/subscription.ts";
import type { SandboxPolicy } from "../system/sandbox/policy.ts";
import type { Launch, Payer, Probe, Session } from "./launch.ts";
import type { Extras } from "./start/extras.ts";

/** All that differs between providers: a command builder, an event reader and a statement of what it can do. */
export interface Provider {
  /** Absent where there is no program of the provider's own to look for. */
  cli?: Cli;
  /** For a provider whose role names its program: whether that is there. It starts nothing. */
  probe?(role: Role | undefined, env: NodeJS.ProcessEnv): Probe;
  /** Why it cannot run this launch, with the fix. */
  refusal(launch: Launch): string | undefined;
  /** Set if all its commands run in a sandbox of its own, which has no network and takes only the writable folders. */
  ownSandbox?: true;
  /** Set if it may log in with the GitHub token, which other agents are not given. */
  needsGitHubToken?(env: NodeJS.ProcessEnv): boolean;
  /** Builds the command line. It may read files, and has no side effects. */
  command(launch: Launch, mode: Mode, extras: Extras): Command;
  /** `write` sends text to the process, if the command has `keepsInput`. */
  reader(launch: Launch, command: Command, write: (text: string) => void): Reader;
  /** Whether a launch like this one can start from `resume.rewindTo`, and lose nothing by it. */
  canRewind?(launch: Launch): boolean;
  /** What a tool call, with its input as JSON, does to files. Set only if each call is reported before it is carried out. */
  effectOf?(tool: string, input: string): ToolEffect;
}

/** `edits` the files that its input names, `runs` a command that may write any, or `detaches` and may write at any time. */
export type ToolEffect = "reads" | "edits" | "runs" | "detaches";

export type Mode = "headless" | "interactive";

export interface Cli {
  title: string;
  package: string;
  /** The version that the tests run. */
  tested: string;
  /** The instruction that fixes a missing or refused login. */
  logIn: string;
  efforts: string[];
  /** What its users should know before the first turn. */
  note?(): string | undefined;
  /** The flags, config keys and variables that would override what rounds sets. */
  managed: string[];
  /** Who pays, or nothing if no one is logged in. `ask` runs the CLI, and must cause no model request. */
  payer(ask: Ask, env: NodeJS.ProcessEnv): Promise<Payer | undefined>;
}

export type Ask = (args: string[]) => Promise<{ ok: boolean; output: string }>;

export interface Command {
  /** Unset: the provider's own program. */
  file?: string;
  args: string[];
  env: Record<string, string>;
  input: string;
  /** Standard input stays open until the process has its outcome. */
  keepsInput?: boolean;
  /** Written before the process starts, by path. */
  files: Record<string, string>;
  /** Symbolic links, made like the files. */
  links?: Record<string, string>;
  /** Its folders are made before the process starts, and its `TMPDIR` is removed afterwards. */
  sandbox?: SandboxPolicy;
  /** The session's id, where rounds chooses it. */
  session?: string;
}

export interface Reader {
  /** One line of standard output. */
  line(line: string): ProviderEvent[];
  /** One line of standard error. */
  errorLine?(line: string): ProviderEvent[];
  /** Once the process has gone. `code` is null if it did not exit by itself; `errors` is the tail of standard error. */
  end(code: number | null, errors: string, silent: boolean): ProviderEvent[];
}

export type ProviderEvent =
  | { kind: "text"; text: string }
  | { kind: "tool-call"; tool: string; input: unknown }
  | { kind: "tool-result"; text: string; failed: boolean }
  /** All that this process has spent so far. */
  | { kind: "spend"; spend: Spend }
  | ({ kind: "session" } & Omit<Session, "bytes">)
  | { kind: "compacted" }
  | { kind: "denied"; denial: Denial }
  | { kind: "model"; model: string }
  | { kind: "subscription"; report: SubscriptionReport }
  | { kind: "last-words"; text: string }
  /** The first outcome counts. The process should now exit, unless it `waits` for background commands. */
  | { kind: "outcome"; outcome: Outcome; waits?: boolean }
  /** The process should now exit, and how it does tells the outcome. */
  | { kind: "closing" }
  /** It has gone back to work, so its outcome is open again. */
  | { kind: "continued" }
  /** An outcome that the process would be slow to reach by itself, so it is killed now. */
  | { kind: "fatal"; outcome: Outcome };
