import { setTimeout as sleep } from "node:timers/promises";
import { type Hook, type HookEvent, intervalOf } from "../../core/protocol/settings/plugin.ts";
import { formatDuration } from "../../core/protocol/text/amounts.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { isAskedToStop } from "../../store/lock/control.ts";
import { PLUGINS, type Plugin, readPlugins } from "../../store/plugins.ts";
import { shownPath } from "../../store/workspace.ts";
import { replaceFile } from "../../system/files/files.ts";
import { runShell } from "../../system/process/supervise.ts";
import type { Context } from "../../turns/context.ts";
import type { Ending } from "../engine.ts";
import { pluginEnvironment } from "./plugin-environment.ts";

/** A hook that timed out is skipped in the bot's phases this long, so that it cannot slow them all. */
const COOLDOWN_MS = 5 * 60_000;

/**
 * Runs `work` with the plugins' hooks enabled. Call it only after the user has confirmed the workspace's commands.
 * Plugins are read once here, so one added later waits for the next run.
 */
export async function withHooks(context: Context, signal: AbortSignal, work: () => Promise<Ending>): Promise<Ending> {
  const { plugins, broken } = readPlugins(context.workspace);
  for (const { fault } of broken) context.note(`${fault} The run goes on without this plugin.`);
  if (plugins.length === 0) return work();
  const stopping = new AbortController();
  if (signal.aborted) stopping.abort();
  signal.addEventListener("abort", () => stopping.abort());
  const all = plugins.map((plugin) => new Hooks(context, plugin, stopping));
  context.run.pluginHooks = all;

  await callHooks(context, "run-start");
  if (stopping.signal.aborted) return { kind: "interrupted" };
  const over = new AbortController();
  const timers = all.map((hooks) => hooks.keepCalling(over.signal));
  try {
    const ending = await work();
    if (ending.kind === "interrupted") stopping.abort();
    return ending;
  } finally {
    over.abort();
    await Promise.all(timers);
    await callHooks(context, "run-end");
    context.run.pluginHooks = [];
  }
}

/** False if no hook ran. Never throws. */
export async function callHooks(context: Context, event: HookEvent): Promise<boolean> {
  const called = await Promise.all(context.run.pluginHooks.map((hooks) => hooks.call(event)));
  return called.includes(true);
}

/** One plugin's hooks. They run one at a time, so they can share files. */
class Hooks {
  private queue = Promise.resolve();
  private readonly cooldownEnds = new Map<Hook, number>();
  private readonly faults = new Map<Hook, string | undefined>();

  constructor(
    private readonly context: Context,
    private readonly plugin: Plugin,
    private readonly stopping: AbortController,
  ) {}

  async call(event: HookEvent): Promise<boolean> {
    const due = this.on(event).filter(
      (hook) => event === "run-end" || (this.cooldownEnds.get(hook) ?? 0) <= Date.now(),
    );
    for (const hook of due) await this.enqueue(hook, event);
    return due.length > 0;
  }

  async keepCalling(over: AbortSignal): Promise<void> {
    const repeat = async (hook: Hook): Promise<void> => {
      while (await sleep(intervalOf(hook), true, { signal: over }).catch(() => false))
        await this.enqueue(hook, "timer");
    };
    await Promise.all(this.on("timer").map(repeat));
  }

  private on(event: HookEvent): Hook[] {
    return this.plugin.hooks.filter(({ on }) => on.includes(event));
  }

  private enqueue(hook: Hook, event: HookEvent): Promise<void> {
    this.queue = this.queue.then(async () => {
      // The engine is blocked on the hook, so poll for `rounds stop` here.
      const stopPoll = setInterval(() => isAskedToStop(this.context.workspace) && this.stopping.abort(), 250);
      const fault = await this.run(hook, event).catch((error: Error) => `could not be run: ${error.message}`);
      clearInterval(stopPoll);
      if (fault && fault !== this.faults.get(hook))
        this.context.note(`The ${event} hook of ${this.plugin.name} ${fault}`);
      this.faults.set(hook, fault);
    });
    return this.queue;
  }

  /** Returns the error, if the hook failed. */
  private async run(hook: Hook, event: HookEvent): Promise<string | undefined> {
    const { context, plugin } = this;
    const env = { ROUNDS_HOOK: event, ROUNDS_ROUND: String(context.state.round) };
    const { kind, output } = await runShell(hook.run, {
      cwd: plugin.folder,
      env: { ...pluginEnvironment(context.workspace, plugin), ...env },
      timeoutMs: hook.timeout,
      signal: this.stopping.signal,
    });
    if (kind === "passed" || kind === "interrupted") return undefined;
    const log = context.workspace.local(PLUGINS, `${plugin.name}.log`);
    replaceFile(log, output);
    if (kind === "timed-out") this.cooldownEnds.set(hook, Date.now() + COOLDOWN_MS);
    const what = kind === "failed" ? "failed" : `was stopped after ${formatDuration(hook.timeout)}`;
    const lastLine = oneLine(output.trim().split("\n").at(-1) ?? "", 300);
    return `${what}, and the run goes on (${shownPath(context.workspace, log)})${lastLine ? `: ${lastLine}` : "."}`;
  }
}
